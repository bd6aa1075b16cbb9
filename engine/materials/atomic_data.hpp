#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/particle.hpp"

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

/// One way to fill a vacancy, from EADL. It leaves vacancies in these of the element's subshells.
struct Transition {
  static constexpr std::uint8_t radiative = 255;

  std::uint8_t first;
  std::uint8_t second;  ///< That of the Auger electron, or `radiative`.
  float chance;
};

/// One subshell, with its photoelectric cross section from EPDL97.
struct Subshell {
  double binding_energy = 0;         ///< As measured, above 100 eV.
  std::vector<double> log_energies;  ///< Ascending.
  std::vector<double> log_cross_sections;
  double electrons = 0;
  double profile = 0;  ///< Biggs's Compton profile of one electron at no momentum, in 1/(m c).
  std::vector<Transition> transitions{};  ///< None at or below 1 keV.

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

/// Compton's cross section per atom for bound electrons, in cm^2, from EPDL97.
double incoherent_cross_section(int z, double energy);

/// EPDL97's incoherent scattering function, which rises to Z. `transfer` is as in `form_factor`.
double scattering_function(int z, double transfer);

/// Elastic scattering by the nucleus at one energy. With w = 1 - cos, the cross section is
/// Rutherford's times Mott's ratio, with w + screening / (2 p^2) in place of w.
struct ElasticData {
  /// The energies are 2^-10 MeV, and two to an octave from there.
  static constexpr int first_octave = -10;
  static constexpr int energy_count = 29;
  static constexpr int cell_count = 16;

  float screening;  ///< In MeV^2. It gives the transport cross section of Dirac's partial waves.
  std::array<float, cell_count + 1> ratios;  ///< At even steps in sin(theta / 2).
};

std::span<ElasticData const, ElasticData::energy_count> elastic_data(int z, Particle lepton);

}  // namespace shower
