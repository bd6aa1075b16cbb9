#include "app/check.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "app/locations.hpp"
#include "results/run_folder.hpp"
#include "support/dates.hpp"
#include "support/error.hpp"
#include "support/table.hpp"
#include "support/words.hpp"
#include "verdicts/formats.hpp"
#include "verdicts/judgement.hpp"

namespace bench {
namespace {

/// A failure is no intended change, and nor is physics that is wrong in itself.
bool can_be_accepted(CaseVerdict const& verdict) {
  constexpr std::array faults = {"failed",       "timeout",         "out-of-memory",
                                 "unfinished",   "unbalanced",      "lost-tracks",
                                 "modes-differ", "deposits-differ", "damaged"};
  return std::ranges::count(faults, verdict.completion.word) +
             std::ranges::count(faults, verdict.physics.word) ==
         0;
}

}  // namespace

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
  }
  history.system = history.nights.back().header().system.name;
  Judgement judgement = judge_newest(history);
  auto const is_shared = [](CaseVerdict const& verdict) {
    return verdict.completion.word != "dropped" && verdict.time.word != "new";
  };
  if (std::ranges::none_of(judgement.cases, is_shared))
    judgement.warnings.emplace_back("no case finished in both runs");
  return publish({judgement}, options.output);
}

int check_command(CheckOptions const& options) {
  Words const alarm = alarm_command(options.on_bad);
  std::vector<Judgement> judgements;
  std::vector<Path> folders;
  try {
    folders = stored_systems(options.store);
  } catch (InputError const& error) {
    raise_alarm(alarm, {{.system = options.store.results, .faults = {error.what()}}});
    throw;
  }
  for (Path const& folder : folders) {
    require_fresh(judgements.emplace_back(judge_newest(load_history(folder))), options.max_age);
  }
  raise_alarm(alarm, judgements);
  return publish(judgements, options.output);
}

int accept_command(AcceptOptions const& options) {
  if (options.reason.find_first_not_of(" \t\r\n") == std::string::npos)
    throw InputError("--reason: say why the change is intended");
  auto const folders = stored_systems(options.store);
  if (folders.size() > 1)
    throw InputError("{}: it holds several systems; name one in --system", options.store.results);
  History const history = load_history(folders.front());
  if (history.newest_is_damaged) throw InputError("{}", history.damage.back());
  Judgement const judgement = judge_newest(history);
  for (std::string const& filter : options.filters) {
    auto const is_matched = [&](CaseVerdict const& each) { return matches({filter}, each.key); };
    if (std::ranges::none_of(judgement.cases, is_matched)) {
      throw InputError("--filter '{}' matches no case of run {}", filter, judgement.run->run);
    }
  }
  Acceptance acceptance{judgement.run->run, {}, options.reason, format_date(std::time(nullptr))};
  bool is_any_refused = false;
  for (CaseVerdict const& each : judgement.cases) {
    if (options.filters.empty() ? !each.is_bad() : !matches(options.filters, each.key)) continue;
    if (can_be_accepted(each)) {
      acceptance.cases.push_back(each.key.name());
    } else {
      is_any_refused = true;
      note("{} stays bad: '{}' is no baseline", each.key.name(),
           each.completion.bad ? each.completion.word : each.physics.word);
    }
  }
  if (!acceptance.cases.empty()) {
    add_acceptance(folders.front(), acceptance);
    fmt::print("Run {} is the new baseline of {}:\n{}\n", acceptance.run,
               format_count(acceptance.cases.size(), "case"), fmt::join(acceptance.cases, "\n"));
  } else if (!is_any_refused) {
    note("no case of run {} is bad; to make it the baseline all the same, give --filter '*'",
         acceptance.run);
  }
  return is_any_refused ? exit_failure : exit_success;
}

}  // namespace bench
