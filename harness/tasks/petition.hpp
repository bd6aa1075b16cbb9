#pragma once

#include "results/history.hpp"
#include "support/error.hpp"
#include "tasks/options.hpp"
#include "verdicts/verdict.hpp"

namespace bench {

/// Gathers the cases of one acceptance.
struct Petition {
  AcceptOptions const& options;
  Acceptance acceptance;
  bool is_any_refused = false;
  bool has_other_digest = false;

  void consider(CaseVerdict const& each) {
    std::vector<Verdict const*> bad;
    for (auto const& [name, member] : standing_aspects) {
      if ((each.*member).bad && (options.aspects.empty() || contains(options.aspects, name)))
        bad.push_back(&(each.*member));
    }
    if (options.filters.empty() ? bad.empty() : !matches(options.filters, each.key)) return;
    // A failure is no intended change, but a case that no longer runs may be given up by name.
    bool const is_given_up =
        each.origin && !options.filters.empty() && contains(options.aspects, "completion");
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

}  // namespace bench
