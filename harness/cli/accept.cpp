#include "cli/commands.hpp"
#include "support/dates.hpp"
#include "support/table.hpp"
#include "tasks/locations.hpp"
#include "tasks/petition.hpp"
#include "verdicts/judgement.hpp"

namespace bench {

int accept_command(AcceptOptions const& options) {
  if (!options.undo && options.reason.find_first_not_of(" \t\r\n") == std::string::npos)
    throw InputError("--reason: say why the change is intended");
  auto const folders = stored_systems(options.store);
  if (folders.size() > 1)
    throw InputError("{}: it holds several systems; name one in --system", options.store.results);
  if (options.undo) {
    Acceptance const last = withdraw_acceptance(folders.front());
    fmt::print("The acceptance of run {} is withdrawn, for {}: {}\n", last.run,
               format_count(last.cases.size(), "case"), one_line(last.reason));
    return exit_success;
  }

  auto const [histories, judgements] =
      judge_systems(folders, options.store.results, options.store.max_age);
  if (histories[0].newest_is_damaged()) throw InputError("{}", histories[0].damage.back());
  Judgement const& judgement = judgements.front();
  std::string const& run = judgement.run.value().run;
  for (std::string const& filter : options.filters) {
    auto const is_matched = [&](CaseVerdict const& each) { return matches({filter}, each.key); };
    if (std::ranges::none_of(judgement.cases, is_matched))
      throw InputError("--filter '{}' matches no case of run {}", filter, run);
  }

  Petition petition{options, {run, {}, options.reason, format_date(std::time(nullptr))}};
  for (CaseVerdict const& each : judgement.cases) petition.consider(each);
  petition.name_aspects();
  if (Words const& cases = petition.acceptance.cases; !cases.empty()) {
    add_acceptance(folders.front(), petition.acceptance);
    fmt::print("Run {} is the new baseline of {}{}{}:\n{}\n", run,
               format_count(cases.size(), "case"), options.aspects.empty() ? "" : ", in ",
               joined(options.aspects, " and "), joined(cases, "\n"));
  } else if (!petition.is_any_refused) {
    note("no case of run {} is bad; to make it the baseline all the same, give --filter '*'", run);
  }
  return petition.is_any_refused ? exit_failure : exit_success;
}

}  // namespace bench
