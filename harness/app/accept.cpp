#include <fmt/ranges.h>

#include "app/locations.hpp"
#include "app/store.hpp"
#include "support/dates.hpp"
#include "support/error.hpp"
#include "support/table.hpp"

namespace bench {
namespace {

bool has_word(Words const& words, std::string_view word) {
  return std::ranges::count(words, word) > 0;
}

/// Gathers the cases of one acceptance.
struct Petition {
  AcceptOptions const& options;
  Acceptance acceptance;
  bool is_any_refused = false;
  bool has_other_digest = false;

  void consider(CaseVerdict const& each) {
    std::vector<Verdict const*> bad;
    for (auto const& [name, member] : standing_aspects) {
      if ((each.*member).bad && (options.aspects.empty() || has_word(options.aspects, name)))
        bad.push_back(&(each.*member));
    }
    if (options.filters.empty() ? bad.empty() : !matches(options.filters, each.key)) return;
    // A failure is no intended change, but a case that no longer runs may be given up by name.
    bool const is_given_up =
        each.origin && !options.filters.empty() && has_word(options.aspects, "completion");
    for (Verdict const* const verdict : bad) {
      if (verdict->can_be_accepted() || is_given_up) continue;
      is_any_refused = true;
      return note("{} stays bad: '{}' is no baseline", each.key.name(), verdict->word);
    }
    acceptance.cases.push_back(each.key.name());
    for (Verdict const* const verdict : bad) {
      has_other_digest |= verdict->word == "systems-differ";
      if (verdict == &each.completion && (is_given_up || verdict->word == "stale"))
        acceptance.retired.push_back(each.key.name());
    }
  }

  /// No other acceptance may excuse a digest that is found to differ later.
  void name_aspects() {
    acceptance.aspects = options.aspects;
    if (!has_other_digest) return;
    for (Aspect const& aspect : standing_aspects) {
      if (options.aspects.empty()) acceptance.aspects.emplace_back(aspect.name);
    }
    acceptance.aspects.emplace_back("digest");
  }
};

int undo(Path const& system_folder) {
  Acceptance const last = withdraw_acceptance(system_folder);
  fmt::print("The acceptance of run {} is withdrawn, for {}: {}\n", last.run,
             format_count(last.cases.size(), "case"), one_line(last.reason));
  return exit_success;
}

}  // namespace

int accept_command(AcceptOptions const& options) {
  if (!options.undo && options.reason.find_first_not_of(" \t\r\n") == std::string::npos)
    throw InputError("--reason: say why the change is intended");
  auto const folders = stored_systems(options.store);
  if (folders.size() > 1)
    throw InputError("{}: it holds several systems; name one in --system", options.store.results);
  if (options.undo) return undo(folders.front());

  auto const [histories, judgements] =
      judge_systems(folders, options.store.results, options.max_age);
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
               fmt::join(options.aspects, " and "), fmt::join(cases, "\n"));
  } else if (!petition.is_any_refused) {
    note("no case of run {} is bad; to make it the baseline all the same, give --filter '*'", run);
  }
  return petition.is_any_refused ? exit_failure : exit_success;
}

}  // namespace bench
