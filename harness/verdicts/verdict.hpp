#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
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

  std::string run;
  std::optional<std::string> commit;
  bool is_dirty;
};

struct Verdict {
  std::string word = "not-measured";
  bool bad = false;
  std::optional<std::string> message{};
  std::optional<Ratio> ratio{};
  std::optional<RunName> baseline{};  ///< The last run in which it was good.
  std::optional<RunName> since{};     ///< The first in which it was bad.

  /// Whether there is nothing to say of it.
  bool is_quiet() const {
    return word == "ok" || word == "identical" || word == "unchanged" || word == "not-measured";
  }
};

struct CaseVerdict {
  Case key;
  Verdict completion{};
  Verdict physics{};
  Verdict time{};
  Verdict memory{};
  Verdict kernels{};        ///< Never bad.
  bool is_suspect = false;  ///< Its time is worth confirming.

  bool is_bad() const { return completion.bad || physics.bad || time.bad || memory.bad; }
};

struct Aspect {
  char const* name;
  Verdict CaseVerdict::*verdict;
};

inline constexpr std::array<Aspect, 5> aspects = {{{"completion", &CaseVerdict::completion},
                                                   {"physics", &CaseVerdict::physics},
                                                   {"time", &CaseVerdict::time},
                                                   {"memory", &CaseVerdict::memory},
                                                   {"kernels", &CaseVerdict::kernels}}};

/// The verdicts on one run of one system.
struct Judgement {
  std::string system;
  std::optional<RunHeader> run{};
  Path folder{};
  std::vector<CaseVerdict> cases{};
  std::vector<std::string> faults{};  ///< Bad, and of no one case.
  std::vector<std::string> warnings{};

  bool is_bad() const {
    return !faults.empty() || std::ranges::any_of(cases, &CaseVerdict::is_bad);
  }
};

}  // namespace bench
