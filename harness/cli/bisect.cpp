#include "tasks/bisect.hpp"

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "support/error.hpp"
#include "verdicts/formats.hpp"

namespace bench {

int bisect_command(BisectOptions const& options) {
  Workbench bench(options);
  // Any other engine has no cases until it is built.
  Words const modes =
      bench.simulates_showers() ? Words{job_to_bisect(options, bench).key.mode} : Words();
  if (Launch const launch = bench.launch(options); launch.is_needed())
    return launch.run(options.work);

  catch_interrupts();
  auto const [key, aspect, description, ratio, commits, subjects] =
      find_culprits(options, bench, modes);
  bool const is_found = commits.size() == 1;
  if (options.json) {
    Json all = {{"case", key.name()},
                {"aspect", aspect},
                {"message", description},
                {"commit", is_found ? Json(commits[0]) : Json()},
                {"candidates", commits}};
    write_ratio(all, ratio);
    fmt::print("{}", document_text(all));
  } else if (description) {
    fmt::print("{}: {}{}\n", key.name(), *description,
               ratio ? "; the ratio over the range is " + describe(*ratio) : "");
    fmt::print("{}\n", is_found ? "The first bad commit is"
                                : "Some commits could not be tried. The first bad one is among");
    for (std::size_t i = 0; i < commits.size(); ++i) fmt::print("{} {}\n", commits[i], subjects[i]);
  } else {
    fmt::print("{}: no change was found between the ends of the range\n", key.name());
  }
  return is_found ? exit_success : exit_failure;
}

}  // namespace bench
