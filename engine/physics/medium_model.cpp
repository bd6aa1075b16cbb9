#include "physics/medium_model.hpp"

#include <cmath>

#include "materials/atomic_data.hpp"
#include "physics/annihilation.hpp"
#include "physics/compton.hpp"
#include "physics/ionisation.hpp"
#include "physics/pair_production.hpp"
#include "physics/photoelectric.hpp"
#include "physics/production_cuts.hpp"

namespace shower {
namespace {

/// The two models of bremsstrahlung differ by `step` where they meet. The upper is scaled by a
/// factor that closes the gap and fades with energy.
double joining_factor(double step, double energy) {
  return energy > bremsstrahlung_table_limit ? 1 + step * bremsstrahlung_table_limit / energy : 1;
}

}  // namespace

MediumModel::MediumModel(Material const& material, double electron_range_cut,
                         double photon_range_cut, ProcessScales const& scales)
    : material_(material),
      scales_(scales),
      electron_cut_(electron_threshold(material, material.base_density_ratio * electron_range_cut)),
      sampling_cut_(electron_threshold(material, electron_range_cut)),
      radiator_(make_radiator(
          material, photon_threshold(material, material.base_density_ratio * photon_range_cut))) {
  for (Constituent const& constituent : material.elements) {
    elements_.push_back(make_element(constituent.z));
    tables_.push_back(make_seltzer_berger_table(constituent.z));
  }
  for (Particle const lepton : {Particle::electron, Particle::positron}) {
    auto const index = static_cast<std::size_t>(lepton);
    loss_step_[index] = step_at_table_limit(soft_radiation, lepton);
    rate_step_[index] = step_at_table_limit(bremsstrahlung_cross_section, lepton);
  }
}

double MediumModel::sum(PerAtom quantity, Particle lepton, double energy) const {
  double total = 0;
  for (std::size_t i = 0; i < elements_.size(); ++i) {
    total += material_.elements[i].atom_density *
             quantity({elements_[i], tables_[i], radiator_}, lepton, energy);
  }
  return total;
}

double MediumModel::step_at_table_limit(PerAtom quantity, Particle lepton) const {
  constexpr double limit = bremsstrahlung_table_limit;
  double const above = sum(quantity, lepton, std::nextafter(limit, 2 * limit));
  return above > 0 ? sum(quantity, lepton, limit) / above - 1 : 0;
}

double MediumModel::collision_loss(Particle lepton, double energy) const {
  return collision_stopping_power(material_, lepton, energy, electron_cut_);
}

double MediumModel::radiative_loss(Particle lepton, double energy) const {
  return sum(soft_radiation, lepton, energy) *
         joining_factor(loss_step_[static_cast<std::size_t>(lepton)], energy);
}

double MediumModel::ionisation(Particle lepton, double energy) const {
  return material_.electron_density * ionisation_cross_section(lepton, energy, electron_cut_) *
         scales_[Process::ionisation];
}

double MediumModel::bremsstrahlung(Particle lepton, double energy) const {
  return sum(bremsstrahlung_cross_section, lepton, energy) *
         joining_factor(rate_step_[static_cast<std::size_t>(lepton)], energy) *
         scales_[Process::bremsstrahlung];
}

double MediumModel::annihilation(Particle lepton, double energy) const {
  if (lepton == Particle::electron) return 0;
  return material_.electron_density * annihilation_cross_section(energy) *
         scales_[Process::annihilation];
}

double MediumModel::photoelectric(double energy) const {
  double total = 0;
  for (auto const& [z, atoms] : material_.elements) {
    total += atoms * photoelectric_cross_section(z, energy);
  }
  return total * scales_[Process::photoelectric];
}

double MediumModel::compton(double energy) const {
  double total = 0;
  for (auto const& [z, atoms] : material_.elements) {
    total += atoms * compton_cross_section(z, energy);
  }
  return total * scales_[Process::compton];
}

double MediumModel::pair_production(double energy) const {
  double total = 0;
  for (std::size_t i = 0; i < elements_.size(); ++i) {
    total += element_part(i, Particle::photon, energy);
  }
  return total * scales_[Process::conversion];
}

double MediumModel::rayleigh(double energy) const {
  double total = 0;
  for (std::size_t i = 0; i < elements_.size(); ++i) total += rayleigh_part(i, energy);
  return total;
}

double MediumModel::rayleigh_part(std::size_t element, double energy) const {
  auto const& [z, atoms] = material_.elements[element];
  return atoms * rayleigh_cross_section(z, energy);
}

double MediumModel::element_part(std::size_t element, Particle particle, double energy) const {
  return material_.elements[element].atom_density *
         (particle == Particle::photon
              ? pair_cross_section(elements_[element], energy, radiator_.lpm_energy)
              : bremsstrahlung_cross_section({elements_[element], tables_[element], radiator_},
                                             particle, energy));
}

}  // namespace shower
