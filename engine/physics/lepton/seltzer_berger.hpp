#pragma once

#include "physics/kinematics.hpp"
#include "physics/tables/octave_grid.hpp"

/// The bremsstrahlung spectrum up to 1 GeV, from the tables of Seltzer and Berger (1986).
namespace shower {

/// One element's chi = (beta^2 / Z^2) k dsigma/dk, in millibarn.
template<class Real>
struct BasicSeltzerBergerTable {
  static constexpr int energy_count = 57;
  static constexpr int fraction_count = 30;

  Real log_energies[energy_count];
  Real fractions[fraction_count];  ///< k / T.
  float chi[energy_count][fraction_count];
  float highest[energy_count];  ///< Of each row.
};
using SeltzerBergerTable = BasicSeltzerBergerTable<double>;

SeltzerBergerTable make_seltzer_berger_table(int z);

/// chi at one kinetic energy T, bilinear in k / T and ln T.
template<class Real>
class SeltzerBergerSpectrum {
 public:
  HOST_DEVICE SeltzerBergerSpectrum(BasicSeltzerBergerTable<Real> const& table, Real energy)
      : table_(table), inverse_energy_(math::divide(1, energy)) {
    Real const x = math::max(math::log(energy), table.log_energies[0]);
    row_ = find_interval(table.log_energies, x);
    Real const* const ends = table.log_energies + row_;
    weight_ = math::divide(x - ends[0], ends[1] - ends[0]);
  }

  HOST_DEVICE Real operator()(Real k) const {
    Real const fraction = k * inverse_energy_;
    int const column = find_interval(table_.fractions, fraction);
    Real const* const ends = table_.fractions + column;
    return math::lerp(at(column), at(column + 1),
                      math::divide(fraction - ends[0], ends[1] - ends[0]));
  }

  [[nodiscard]] HOST_DEVICE Real bound() const {
    return math::lerp<Real>(table_.highest[row_], table_.highest[row_ + 1], weight_);
  }

 private:
  [[nodiscard]] HOST_DEVICE Real at(int column) const {
    return math::lerp<Real>(table_.chi[row_][column], table_.chi[row_ + 1][column], weight_);
  }

  BasicSeltzerBergerTable<Real> const& table_;
  Real inverse_energy_;
  Real weight_;
  int row_;
};

/// The nucleus repels a positron: its spectrum is the electron's times exp(-rise), with the rise of
/// this function from the energy before emission to that after.
template<class Real = double>
HOST_DEVICE Real positron_barrier(Same<Real> z, Same<Real> energy) {
  return math::divide(2 * pi<Real> * fine_structure<Real> * z * (energy + electron_mass<Real>),
                      momentum<Real>(energy));
}

/// A greater rise counts as no emission.
inline constexpr double positron_barrier_limit = 12;

}  // namespace shower
