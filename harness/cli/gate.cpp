#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "gate/comment.hpp"
#include "tasks/gate.hpp"
#include "verdicts/formats.hpp"

namespace bench {

int gate_command(GateOptions const& options) {
  Workbench bench(options);
  Words modes;
  if (bench.simulates_showers()) {
    for (Case const& key : gate_cases(bench, options.catalog.selection)) modes.push_back(key.mode);
  }
  if (Launch const launch = bench.launch(options); launch.is_needed())
    return launch.run(options.work);
  catch_interrupts();
  auto const [base, head, judgement] = judge_change(options, bench, modes);

  VerdictOutput const& output = options.output;
  std::string const comment = gate_comment(judgement, fmt::format("{:.8}..{:.8}", base, head));
  if (options.json) {
    Json all = verdicts_as_json({judgement});
    all.update({{"base", base}, {"head", head}});
    fmt::print("{}", json_text(all));
  } else if (!output.quiet || judgement.is_bad()) {
    fmt::print("{}", comment);
  }
  if (!output.junit.empty()) write_output(output.junit, verdicts_as_junit({judgement}));
  if (!output.markdown.empty()) write_output(output.markdown, comment);
  return judgement.is_bad() ? exit_failure : exit_success;
}

}  // namespace bench
