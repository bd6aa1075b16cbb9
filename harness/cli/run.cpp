#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "runner/turn.hpp"
#include "support/error.hpp"
#include "support/table.hpp"
#include "tasks/run.hpp"

namespace bench {

void print_dry_run(RunOptions const& options, Workbench& bench) {
  Launch const launch = bench.launch(options);
  auto const [jobs, sizes, work] = plan_run(options, bench);
  Table table({{"case"}, {"plan"}});
  Json cases = Json::array();
  for (Job const& job : jobs) {
    Json primaries;
    std::string plan = "to be sized";
    if (auto const size = sizes.find(job); size && !options.resize) {
      primaries = size->primaries;
      plan = fmt::format("{} primaries a repeat", size->primaries);
    }
    if (auto const obstacle = find_obstacle(job))
      plan = name_of(obstacle->status) + ": " + obstacle->message;
    table.add_row({job.key.name(), plan});
    cases.emplace_back(job.key).update({{"plan", plan}, {"primaries", primaries}});
  }
  Launch real = launch;
  std::erase(real.command, "--dry-run");
  auto const script = launch.is_needed() ? std::optional(real.script()) : std::nullopt;
  if (options.json) {
    fmt::print("{}", document_text({{"cases", cases}, {"script", script}}));
  } else {
    fmt::print("{}\n{}\n{}", table.text(), work, script ? "\n" + *script : "");
  }
}

int run_command(RunOptions const& options) {
  Workbench bench(options);
  if (options.dry_run) {
    print_dry_run(options, bench);
    return exit_success;
  }
  if (Launch const launch = bench.launch(options); launch.is_needed())
    return launch.run(options.work);

  catch_interrupts();
  Descriptor const turn = wait_for_turn();
  auto const [folder, summary, was_interrupted] = [&] {
    try {
      return perform_run(options, bench);
    } catch (CannotResume const& error) {
      throw InputError("{}; leave out --resume to start a new run", error.what());
    }
  }();
  bool const agree = print_summary(summary, options.json);
  fmt::print(options.json ? stderr : stdout, "{}\n", folder.string());
  bool const has_failure = std::ranges::any_of(summary.cases, is_failure, &CaseSummary::status);
  return !was_interrupted && agree && !has_failure ? exit_success : exit_failure;
}

}  // namespace bench
