#pragma once

#include "physics/kinematics.hpp"
#include "physics/octave_grid.hpp"

/// The bremsstrahlung spectrum up to 1 GeV, from the tables of Seltzer and Berger (1986).
namespace shower {

/// One element's chi = (beta^2 / Z^2) k dsigma/dk, in millibarn.
struct SeltzerBergerTable {
  static constexpr int energy_count = 57;
  static constexpr int fraction_count = 30;

  double log_energies[energy_count];
  double fractions[fraction_count];  ///< k / T.
  float chi[energy_count][fraction_count];
  float highest[energy_count];  ///< Of each row.
};

SeltzerBergerTable make_seltzer_berger_table(int z);

/// chi at one kinetic energy T, bilinear in k / T and ln T.
class SeltzerBergerSpectrum {
 public:
  HOST_DEVICE SeltzerBergerSpectrum(SeltzerBergerTable const& table, double energy)
      : table_(table), inverse_energy_(1 / energy) {
    double const x = math::max(math::log(energy), table.log_energies[0]);
    row_ = find_interval(table.log_energies, x);
    double const* const ends = table.log_energies + row_;
    weight_ = (x - ends[0]) / (ends[1] - ends[0]);
  }

  HOST_DEVICE double operator()(double k) const {
    double const fraction = k * inverse_energy_;
    int const column = find_interval(table_.fractions, fraction);
    double const* const ends = table_.fractions + column;
    return math::lerp(at(column), at(column + 1), (fraction - ends[0]) / (ends[1] - ends[0]));
  }

  [[nodiscard]] HOST_DEVICE double bound() const {
    return math::lerp<double>(table_.highest[row_], table_.highest[row_ + 1], weight_);
  }

 private:
  [[nodiscard]] HOST_DEVICE double at(int column) const {
    return math::lerp<double>(table_.chi[row_][column], table_.chi[row_ + 1][column], weight_);
  }

  SeltzerBergerTable const& table_;
  double inverse_energy_;
  double weight_;
  int row_;
};

/// The nucleus repels a positron: its spectrum is the electron's times exp(-rise), with the rise of
/// this function from the energy before emission to that after.
HOST_DEVICE double positron_barrier(double z, double energy) {
  return 2 * pi<> * fine_structure<> * z * (energy + electron_mass<>) / momentum(energy);
}

/// A greater rise counts as no emission.
inline constexpr double positron_barrier_limit = 12;

}  // namespace shower
