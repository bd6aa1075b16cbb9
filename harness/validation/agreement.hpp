#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "validation/scores.hpp"
#include "validation/trial.hpp"

namespace bench {

enum class Quantity { total, escaped, material, resolution, volume, profile, dose };

/// In the order of `Quantity`.
inline constexpr std::array<std::string_view, 7> quantity_names = {
    "total", "escaped", "material", "resolution", "volume", "profile", "dose"};

/// One figure of the engine's beside Geant4's. All but `share` have that figure's unit.
struct Comparison {
  Quantity quantity;
  std::string name;  ///< Of the material or the volume.
  Score engine;
  Score geant4;
  double error;      ///< Of the difference.
  double tolerance;  ///< What the two may differ by, statistics apart.
  double allowance;  ///< What statistics may add to that.
  double share = 0;  ///< A material's or volume's, of Geant4's deposit.
  std::string profile{};

  double difference() const { return engine.mean - geant4.mean; }

  /// The difference, over the most that it may be.
  double strain() const;

  bool agrees() const { return strain() <= 1; }

  /// Whether it is of a main material, and its error too large to vouch for the tolerance.
  bool is_imprecise() const;
};

/// Of a material's deposit, as a fraction.
double tolerance_for(Trial const& trial);

/// Throws `InputError` if one of the trial's profiles matches no volume that has a deposit.
std::vector<Comparison> compare_scores(Trial const& trial, Scores const& engine,
                                       Scores const& geant4);

}  // namespace bench
