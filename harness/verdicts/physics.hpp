#pragma once

#include <map>
#include <optional>
#include <string>

#include "verdicts/verdict.hpp"

namespace bench {

/// A result's tallies that have errors, by names such as `deposit_by_material.Pb`.
struct Tallies {
  double primaries = 0;
  std::map<std::string, Measured> by_name;
};

Tallies read_tallies(JsonNode const& engine_result);

/// The tally that differs most surely.
struct TallyChange {
  std::string name;
  std::optional<Ratio> ratio;  ///< None if it was 0.
  Measured before;
  double shift;  ///< The new value less that.
  bool is_significant;
};

/// Where all the energy is absorbed, the errors are those of rounding.
inline constexpr double least_difference = 1e-4;

/// None if no tally is well enough measured in both. The significance allows for the number of
/// tallies, and for `cases` such comparisons. Only what is beyond `tolerance` of a tally counts.
std::optional<TallyChange> compare_tallies(Tallies const& before, Tallies const& after,
                                           std::size_t cases, double tolerance = least_difference);

/// Whether a tally that had moved by `shift` is nearer its good value, and surely not the bad one.
bool shows_mend(Tallies const& now, std::string const& name, Measured const& good, double shift);

/// A bad verdict if energy does not balance, or too many tracks were abandoned.
std::optional<Verdict> find_unsoundness(CaseResult const& result);

/// Of a variation against the same problem in double precision with `solids`: `deposits-agree` or
/// `deposits-differ`. None if no material is well enough measured.
std::optional<Verdict> compare_deposits(CaseResult const& standard, CaseResult const& variation,
                                        std::size_t cases);

/// Of two results for one input, both of which have digests.
Verdict compare_physics(CaseResult const& before, CaseResult const& after, std::size_t cases);

}  // namespace bench
