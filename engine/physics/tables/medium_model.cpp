#include "physics/tables/medium_model.hpp"

#include <cmath>

#include "physics/tables/production_cuts.hpp"

namespace shower {
namespace {

/// The two models of bremsstrahlung differ by `step` where they meet. The upper is scaled by a
/// factor that closes the gap and fades with energy.
double joining_factor(double step, double energy) {
  return energy > bremsstrahlung_table_limit ? 1 + step * bremsstrahlung_table_limit / energy : 1;
}

}  // namespace

MediumModel::MediumModel(Material const& material, double electron_range_cut,
                         double photon_range_cut, ProcessChoices const& processes)
    : material_(material),
      processes_(processes),
      electron_cut_(electron_threshold(material, material.base_density_ratio * electron_range_cut)),
      sampling_cut_(electron_threshold(material, electron_range_cut)),
      radiator_(make_radiator(
          material, photon_threshold(material, material.base_density_ratio * photon_range_cut))),
      inner_shells_(is_precise() ? InnerShells(material) : InnerShells()) {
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
  return collision_stopping_power(material_, inner_shells_, lepton, energy, electron_cut_);
}

double MediumModel::radiative_loss(Particle lepton, double energy) const {
  return sum(soft_radiation, lepton, energy) *
         joining_factor(loss_step_[static_cast<std::size_t>(lepton)], energy);
}

double MediumModel::ionisation(Particle lepton, double energy) const {
  return material_.electron_density * ionisation_cross_section(lepton, energy, electron_cut_) *
         processes_.scale<Ionisation>();
}

double MediumModel::bremsstrahlung(Particle lepton, double energy) const {
  return sum(bremsstrahlung_cross_section, lepton, energy) *
         joining_factor(rate_step_[static_cast<std::size_t>(lepton)], energy) *
         processes_.scale<Bremsstrahlung>();
}

double MediumModel::annihilation(Particle lepton, double energy) const {
  if (lepton == Particle::electron) return 0;
  return material_.electron_density * annihilation_cross_section(energy) *
         processes_.scale<Annihilation>();
}

double MediumModel::photoelectric(double energy) const {
  double total = 0;
  for (auto const& [z, atoms] : material_.elements) {
    total += atoms * photoelectric_cross_section(z, energy);
  }
  return total * processes_.scale<Photoelectric>();
}

double MediumModel::compton(double energy) const {
  double total = 0;
  for (auto const& [z, atoms] : material_.elements) {
    total += atoms * (is_precise() ? incoherent_cross_section : compton_cross_section)(z, energy);
  }
  return total * processes_.scale<Compton>();
}

double MediumModel::pair_production(double energy) const {
  double total = 0;
  for (std::size_t i = 0; i < elements_.size(); ++i) {
    total += element_part(i, Particle::photon, energy);
  }
  return total * processes_.scale<PairProduction>();
}

MediumModel::Further MediumModel::further(Particle particle, double energy) const {
  Further totals{};
  for (std::size_t element = 0; element < elements_.size(); ++element) {
    Further const parts = further_parts(element, particle, energy);
    for (int i = 0; i < further_count; ++i) totals[i] += parts[i];
  }
  return totals;
}

MediumModel::Further MediumModel::further_parts(std::size_t element, Particle particle,
                                                double energy) const {
  Constituent const& atom = material_.elements[element];
  Further parts{};
  ActionTable::for_each([&]<class Process>(Process) {
    if constexpr (constexpr int i = ActionTable::index_of<Process> - first_further; i >= 0) {
      if (!processes_.has<Process>() || (Process::row.takes & only(particle)) == 0) return;
      parts[i] = atom.atom_density * Process::cross_section(atom.z, particle, energy) *
                 processes_.scale<Process>();
    }
  });
  return parts;
}

double MediumModel::element_part(std::size_t element, Particle particle, double energy) const {
  return material_.elements[element].atom_density *
         (particle == Particle::photon
              ? pair_cross_section(elements_[element], energy, radiator_.lpm_energy)
              : bremsstrahlung_cross_section({elements_[element], tables_[element], radiator_},
                                             particle, energy));
}

}  // namespace shower
