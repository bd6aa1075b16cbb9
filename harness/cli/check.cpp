#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "results/run_folder.hpp"
#include "runner/turn.hpp"
#include "support/error.hpp"
#include "support/words.hpp"
#include "tasks/confirm.hpp"
#include "tasks/locations.hpp"
#include "verdicts/formats.hpp"
#include "verdicts/judgement.hpp"

namespace bench {

int publish(std::vector<Judgement> const& judgements, VerdictOutput const& output) {
  for (Judgement const& judgement : judgements) {
    for (std::string const& warning : judgement.warnings) note("{}", warning);
  }
  fmt::print("{}", output.json ? json_text(verdicts_as_json(judgements))
                               : verdicts_as_text(judgements, output.quiet));
  if (!output.junit.empty()) write_output(output.junit, verdicts_as_junit(judgements));
  if (!output.markdown.empty()) write_output(output.markdown, verdicts_as_markdown(judgements));
  return std::ranges::any_of(judgements, &Judgement::is_bad) ? exit_failure : exit_success;
}

void raise_alarm(Words const& command, std::vector<Judgement> const& judgements,
                 Environment environment) {
  if (command.empty() || std::ranges::none_of(judgements, &Judgement::is_bad)) return;
  ProcessResult const process = run_process({.arguments = command,
                                             .input = verdicts_as_markdown(judgements),
                                             .environment = std::move(environment),
                                             .streams = Streams::messages,
                                             .is_left_alone = true});
  if (!process.succeeded()) note("the command of --on-bad failed ({})", process.describe());
}

Words alarm_command(std::string const& line) {
  return line.empty() ? Words() : split_command(line, "--on-bad");
}

int compare_command(CompareOptions const& options) {
  History history;
  for (Path const given : {options.old_run, options.new_run}) {
    history.nights.push_back(load_night(find_run(given), history.damage));
    // Pairs were timed against that run's own baseline, which need not be OLD.
    history.nights.back().confirmations.clear();
    history.nights.back().references = {};
  }
  history.system = history.nights.back().header().system.name;
  Judgement judgement = judge_pair(history);
  auto const is_shared = [](CaseVerdict const& verdict) {
    return verdict.completion.word != "dropped" && verdict.time.word != "new";
  };
  if (std::ranges::none_of(judgement.cases, is_shared))
    judgement.warnings.emplace_back("no case finished in both runs");
  return publish({judgement}, options.output);
}

int check_command(CheckOptions const& options) {
  Words const alarm = alarm_command(options.on_bad);
  std::vector<Path> folders;
  try {
    folders = stored_systems(options.store);
  } catch (InputError const& error) {
    raise_alarm(alarm, {{.system = options.store.results, .faults = {error.what()}}});
    throw;
  }
  auto judgements = judge_systems(folders, options.store.results, options.store.max_age).judgements;
  FilterCheck filters(options.filters);
  for (Judgement& judgement : judgements)
    std::erase_if(judgement.cases,
                  [&](CaseVerdict const& each) { return !filters.takes(each.key); });
  filters.require_all_used();
  raise_alarm(alarm, judgements);
  return publish(judgements, options.output);
}

int confirm_command(ConfirmOptions const& options) {
  Workbench bench(options);
  Path const system_folder = bench.system_folder(options.results);
  systems_in(system_folder);
  if (Launch const launch = bench.launch(options); launch.is_needed())
    return launch.run(options.work);
  catch_interrupts();
  Descriptor const turn = wait_for_turn();
  auto const previous =
      options.previous.empty() ? std::nullopt : std::optional<Path>(options.previous);
  Shelf const shelf(options.work, bench.system());
  if (auto const runs = runs_in(system_folder); options.catalog.engine.empty() && !runs.empty()) {
    RunHeader const newest = load_summary(runs.front() / summary_file_name).header;
    if (auto const kept = shelf.find(newest.sha256_of(bench.main_engine().name)))
      bench.use_program(*kept);
  }
  confirm_newest(bench, system_folder, shelf, previous, Seconds(options.timeout));
  return publish(judge_systems({system_folder}, options.results, INFINITY).judgements,
                 {.junit = "", .markdown = "", .json = options.json});
}

}  // namespace bench
