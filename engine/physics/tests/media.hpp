#pragma once

#include <cmath>
#include <string_view>
#include <vector>

#include "materials/nist.hpp"
#include "physics/physics.hpp"
#include "physics/tables/medium_model.hpp"

namespace shower {

inline constexpr std::array leptons = {Particle::electron, Particle::positron};

inline std::string name_of(Particle particle) {
  return std::string(particle_names.at(static_cast<std::size_t>(particle)));
}

inline Material nist_material(std::string_view name) {
  return make_material(find_nist_material(name).value());
}

/// Both ends are included.
inline std::vector<double> log_spaced(double low, double high, int intervals) {
  std::vector<double> points;
  for (int i = 0; i <= intervals; ++i)
    points.push_back(low * std::pow(high / low, 1.0 * i / intervals));
  return points;
}

/// One medium's models, and its tables as transport reads them.
class TestMedium {
 public:
  struct LeptonRates {
    double bremsstrahlung;
    double ionisation;
    double annihilation;
  };
  struct PhotonRates {
    double photoelectric;
    double compton;
    double pair_production;
  };

  explicit TestMedium(Material made_of, double range_cut = 0.7 * units::mm,
                      double highest_energy = units::TeV, ProcessChoices const& processes = {})
      : material(std::move(made_of)),
        model(material, range_cut, range_cut, processes),
        physics(std::array{MediumRequest{&material, range_cut, range_cut}}, highest_energy, 1,
                processes),
        view(physics.view()),
        medium(view.media[0]) {}
  TestMedium(TestMedium const&) = delete;

  [[nodiscard]] LeptonTables tables(Particle lepton) const { return {view, medium, lepton}; }

  [[nodiscard]] LeptonRates lepton_rates(Particle lepton, double energy) const {
    RateRow const& row = tables(lepton).rates(energy);
    double const f = LeptonGrid::fraction(energy);
    return {row.bremsstrahlung(f), row.ionisation(f) - row.bremsstrahlung(f),
            row.annihilation(f) - row.ionisation(f)};
  }

  [[nodiscard]] PhotonRates photon_rates(double energy) const {
    PhotonRow const& row = photon_row(view, medium, energy);
    return {row.photoelectric(energy), row.compton(energy) - row.photoelectric(energy),
            row.total(energy) - row.compton(energy)};
  }

  /// Of knock-on electrons.
  [[nodiscard]] double ionisation_threshold(Particle lepton) const {
    return (lepton == Particle::electron ? 2 : 1) * medium.electron_cut;
  }

  Material const material;
  MediumModel const model;
  Physics const physics;
  PhysicsView const view;
  MediumTables const& medium;
};

}  // namespace shower
