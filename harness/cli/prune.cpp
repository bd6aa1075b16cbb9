#include "tasks/prune.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "support/countdown.hpp"
#include "support/table.hpp"
#include "tasks/locations.hpp"

namespace bench {

int prune_command(PruneOptions const& options) {
  auto const folders = stored_systems({options.results, options.system, options.system.empty()});
  Table table(figure_columns({"system"}, {"runs", "pruned", "MB before", "MB after"}));
  Json systems = Json::array();
  Countdown countdown(folders.size());
  for (Path const& folder : folders) {
    auto const [system, runs, pruned, before, after] = prune_system(folder, options);
    countdown.finish(system);
    table.add_row({system, std::to_string(runs), std::to_string(pruned),
                   format_figure(before / 1e6), format_figure(after / 1e6)});
    systems.push_back({{"system", system},
                       {"runs", runs},
                       {"pruned", pruned},
                       {"bytes_before", before},
                       {"bytes_after", after}});
  }
  if (options.json) {
    fmt::print("{}", document_text({{"dry_run", options.dry_run}, {"systems", systems}}));
  } else {
    fmt::print("{}{}", table.text(), options.dry_run ? "\nA dry run: nothing is changed.\n" : "");
  }
  return exit_success;
}

}  // namespace bench
