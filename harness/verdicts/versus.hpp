#pragma once

#include "verdicts/verdict.hpp"

/// Sets the rates of two runs against each other, whatever their hardware and their engines.
namespace bench {

struct Match {
  CaseSummary const* a;
  CaseSummary const* b;
  Measured logarithm;  ///< Of B's rate over A's, for one task.
};

struct Unmatched {
  Case key;
  std::string reason;
};

/// The summaries must outlive it.
struct Versus {
  std::vector<Match> matches;
  std::vector<Unmatched> left_out;
};

/// A case meets the same case. Where the runs share none of a problem's cases in some mode and
/// variation, as with two engines, each run's usual one stands for them.
Versus set_against(Summary const& a, Summary const& b);

/// The mean of the logarithms, whose errors are taken to be independent. There is one or more.
Measured mean_logarithm(std::span<Match const> matches);

}  // namespace bench
