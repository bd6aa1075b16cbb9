#pragma once

#include <span>
#include <vector>

/// The data pack: per-element tables for Z = 1 to 100, built into the program.
namespace shower {

/// Seltzer and Berger's scaled bremsstrahlung cross sections, chi = (beta^2 / Z^2) k dsigma/dk.
struct BremsstrahlungData {
  static constexpr int energy_count = 57;
  static constexpr int fraction_count = 30;

  std::span<double const> energies;   ///< Kinetic energy T, from 1 keV to 10 GeV.
  std::span<double const> fractions;  ///< k / T, from 0 to 1.
  std::span<float const> chi;         ///< Millibarn: one row of fractions for each energy.
};

BremsstrahlungData bremsstrahlung_data(int z);

/// The photoelectric cross section of one subshell, from EPDL97.
struct Subshell {
  double binding_energy = 0;
  std::vector<double> log_energies;  ///< Ascending.
  std::vector<double> log_cross_sections;

  /// Per atom, in cm^2: 0 below the binding energy, log-log within the table, 1/k above it.
  [[nodiscard]] double cross_section(double energy) const;
};

/// An element's subshells, the most tightly bound first. Valid for photons of 50 eV and more.
std::vector<Subshell> const& photoelectric_subshells(int z);

/// Rayleigh's cross section per atom, in cm^2, from EPDL97. Above the table it falls as 1/k^2.
double rayleigh_cross_section(int z, double energy);

/// EPDL97's atomic form factor, for a photon of energy k that turns by theta. `transfer` is
/// k sin(theta / 2).
double form_factor(int z, double transfer);

}  // namespace shower
