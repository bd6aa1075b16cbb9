#include <csignal>

#include "cli/commands.hpp"
#include "support/error.hpp"
#include "tasks/nightly.hpp"
#include "verdicts/judgement.hpp"

namespace bench {

int nightly_command(NightlyOptions const& options) {
  Words const alarm = alarm_command(options.on_bad);
  if (options.dry_run) {
    Workbench bench(options);
    require_known_system(options, bench);
    print_dry_run(options, bench);
    return exit_success;
  }
  catch_interrupts();
  if (is_launched()) {
    Workbench bench(options);
    measure_night(options, bench);
    return exit_success;
  }

  // Whatever goes wrong from here on makes a bad night, of which the user must hear.
  std::string system = options.catalog.system.empty() ? "this machine" : options.catalog.system;
  std::optional<std::string> fault;
  int code = exit_failure;
  try {
    Workbench bench(options);
    system = bench.system().name;
    require_known_system(options, bench);
    if (Launch const launch = bench.launch(options); !launch.is_needed()) {
      measure_night(options, bench);
    } else if (int const ending = launch.run(options.work); ending != exit_success) {
      code = ending;
      fault = "the job did not get to its end; its messages tell why";
    }
  } catch (Interrupted const&) {
    if (take_interrupt() == SIGINT) throw;
    fault = "a signal ended the night, as a cancelled job's or a time limit's does";
  } catch (InputError const& error) {
    code = exit_bad_input;
    fault = error.what();
  } catch (std::exception const& error) {
    fault = error.what();
  }
  if (fault) note("{}", *fault);

  JudgedSystems judged =
      judge_systems({Path(options.results) / system}, options.results, StoreOptions().max_age);
  std::vector<Judgement>& judgements = judged.judgements;
  if (fault) judgements[0].faults.insert(judgements[0].faults.begin(), *fault);
  Environment environment = {{"SHOWERBENCH_SYSTEM", system}};
  if (!options.no_report && !judged.histories[0].nights.empty()) {
    try {
      write_report(judged, options.report);
      environment["SHOWERBENCH_REPORT"] = std::filesystem::absolute(options.report);
    } catch (std::runtime_error const& error) {
      note("{}", error.what());
    }
  }
  raise_alarm(alarm, judgements, environment);
  VerdictOutput output = options.output;
  output.json = options.json;
  return publish(judgements, output) == exit_success ? exit_success : code;
}

}  // namespace bench
