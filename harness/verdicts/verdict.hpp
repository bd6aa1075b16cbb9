#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "results/summary.hpp"
#include "verdicts/statistics.hpp"

namespace bench {

/// New over old, with its 95% interval.
struct Ratio {
  double value;
  double low;
  double high;

  static Ratio of_logarithm(Measured const& change) {
    double const margin = change.margin();
    return {std::exp(change.value), std::exp(change.value - margin),
            std::exp(change.value + margin)};
  }
};

struct RunName {
  RunName(RunHeader const& header)
      : run(header.run), commit(header.commit()), is_dirty(header.is_dirty()) {}
  RunName(std::string name, std::optional<std::string> built_from)
      : run(std::move(name)), commit(std::move(built_from)) {}

  std::string run;
  std::optional<std::string> commit;
  bool is_dirty = false;
};

/// What a later measurement is set against, to clear a bad verdict. It needs no earlier run.
struct Grounds {
  std::string cause;    ///< The verdict's first message.
  Words good_programs;  ///< By their SHA-256, the best for pairs first.
  Words bad_programs;
  std::string conditions;  ///< Those under which `good` holds.
  /// The value while all was well: of `subject`, of the time's logarithm, or of the host's peak.
  Measured good;
  double shift = 0;        ///< The bad value less that.
  double good_device = 0;  ///< The device's peak.
  std::string subject;     ///< A tally, or a case with another digest.
  std::string good_digest;
  std::string bad_digest;
  double primaries = 0;  ///< Of the bad result.

  /// Whether only bad nights had this program.
  bool convicts(std::optional<std::string> const& program) const {
    return program && contains(bad_programs, *program) && !acquits(program);
  }
  bool acquits(std::optional<std::string> const& program) const {
    return program && contains(good_programs, *program);
  }
};

/// Adds a text that is not there yet.
inline void include(Words& list, std::optional<std::string> const& text) {
  if (text && !contains(list, *text)) list.push_back(*text);
}

struct Verdict {
  std::string word = "not-measured";
  bool bad = false;
  std::optional<std::string> message{};
  std::optional<Ratio> ratio{};
  std::optional<RunName> baseline{};  ///< The last run in which it was good.
  std::optional<RunName> since{};     ///< The first in which it was bad.
  std::shared_ptr<Grounds const> grounds{};
  bool is_carried = false;  ///< From an earlier night.

  /// Whether there is nothing to say of it.
  bool is_quiet() const {
    return word == "ok" || word == "identical" || word == "unchanged" || word == "not-measured";
  }

  /// Whether it is bad, but only against a baseline.
  bool can_be_accepted() const {
    constexpr std::array faults = {"failed",       "timeout",         "out-of-memory",
                                   "unfinished",   "unbalanced",      "lost-tracks",
                                   "modes-differ", "deposits-differ", "damaged"};
    return !contains(faults, word);
  }

  /// A bad verdict on a later night that has not cleared it, for this reason.
  Verdict carried(std::string_view reason) const {
    Verdict later = *this;
    later.is_carried = true;
    if (grounds) later.message = grounds->cause + "; it stands, since " + std::string(reason);
    return later;
  }

  /// For a night that did not measure the aspect.
  Verdict unmeasured() const { return bad ? carried("it was not measured again") : Verdict{}; }

  /// Gives a bad verdict its grounds, and its place after the verdict of the night before.
  void found(Grounds own, Verdict const& before, RunHeader const& tonight,
             std::optional<std::string> const& program) {
    own.cause = message.value_or("");
    since = before.bad ? before.since : tonight;
    if (before.bad && before.grounds) {
      if (!baseline) baseline = before.baseline;
      own.bad_programs = before.grounds->bad_programs;
      for (std::string const& each : before.grounds->good_programs)
        include(own.good_programs, each);
    }
    include(own.bad_programs, program);
    grounds = std::make_shared<Grounds const>(std::move(own));
  }
};

/// A stored run in which a case has a result.
struct Origin {
  RunHeader header;
  Path folder;
};

struct CaseVerdict {
  Case key;
  Verdict completion{};
  Verdict physics{};
  Verdict time{};
  Verdict memory{};
  Verdict work{};           ///< Bad only in a gate.
  Verdict kernels{};        ///< Never bad.
  bool is_suspect = false;  ///< Its time is worth confirming.
  /// That of its newest result, if that is not the system's newest run.
  std::shared_ptr<Origin const> origin{};

  bool is_bad() const {
    return completion.bad || physics.bad || time.bad || memory.bad || work.bad;
  }
};

struct Aspect {
  char const* name;
  Verdict CaseVerdict::*verdict;
};

/// The first four can be bad in a history.
inline constexpr std::array<Aspect, 6> aspects = {{{"completion", &CaseVerdict::completion},
                                                   {"physics", &CaseVerdict::physics},
                                                   {"time", &CaseVerdict::time},
                                                   {"memory", &CaseVerdict::memory},
                                                   {"work", &CaseVerdict::work},
                                                   {"kernels", &CaseVerdict::kernels}}};
inline constexpr std::span<Aspect const> standing_aspects = std::span(aspects).first(4);

/// Nights in a row, by their indices in a history, on which a case had one verdict.
struct Spell {
  std::size_t first;
  std::size_t last;
  std::string_view aspect;
  std::string word;
  bool bad;
};

/// By the case's name. Verdicts of which there is nothing to say have none.
using Spells = std::map<std::string, std::vector<Spell>>;

/// The verdicts on one system, as they stand after a run.
struct Judgement {
  std::string system;
  std::optional<RunHeader> run{};
  Path folder{};
  std::vector<CaseVerdict> cases{};
  std::vector<std::string> faults{};  ///< Bad, and of no one case.
  std::vector<std::string> warnings{};
  bool is_stale = false;  ///< Its newest run is too old. That is also a fault.
  Spells spells{};        ///< The verdicts as they were on each night.

  bool is_bad() const {
    return !faults.empty() || std::ranges::any_of(cases, &CaseVerdict::is_bad);
  }
};

}  // namespace bench
