#pragma once

#include <array>
#include <vector>

#include "materials/material.hpp"
#include "physics/action_table.hpp"
#include "physics/lepton/inner_shells.hpp"

namespace shower {

/// The models summed over the elements of one material with its cuts: what the tables are made
/// from. Cross sections and stopping powers are per length.
class MediumModel {
 public:
  /// The cuts are ranges. `material` must outlive the model.
  MediumModel(Material const& material, double electron_range_cut, double photon_range_cut,
              ProcessChoices const& processes = {});

  [[nodiscard]] Material const& material() const { return material_; }
  [[nodiscard]] bool is_precise() const { return processes_.list == PhysicsList::precise; }
  [[nodiscard]] double electron_cut() const { return electron_cut_; }
  /// For knock-on electrons and fluctuations. It differs only in a derived material, as in Geant4.
  [[nodiscard]] double sampling_cut() const { return sampling_cut_; }
  [[nodiscard]] Radiator const& radiator() const { return radiator_; }

  [[nodiscard]] double collision_loss(Particle lepton, double energy) const;
  [[nodiscard]] double radiative_loss(Particle lepton, double energy) const;
  [[nodiscard]] double ionisation(Particle lepton, double energy) const;
  [[nodiscard]] double bremsstrahlung(Particle lepton, double energy) const;
  [[nodiscard]] double annihilation(Particle lepton, double energy) const;

  [[nodiscard]] double photoelectric(double energy) const;
  [[nodiscard]] double compton(double energy) const;
  [[nodiscard]] double pair_production(double energy) const;

  /// Of each further process: 0 if it is off or does not take the particle.
  using Further = std::array<double, further_count>;
  [[nodiscard]] Further further(Particle particle, double energy) const;

  /// One element's part of a lepton's bremsstrahlung, or of a photon's pair production.
  [[nodiscard]] double element_part(std::size_t element, Particle particle, double energy) const;
  [[nodiscard]] Further further_parts(std::size_t element, Particle particle, double energy) const;

 private:
  using PerAtom = double (*)(RadiatingAtom const&, Particle, double);

  [[nodiscard]] double sum(PerAtom quantity, Particle lepton, double energy) const;
  [[nodiscard]] double step_at_table_limit(PerAtom quantity, Particle lepton) const;

  Material const& material_;
  ProcessChoices processes_;
  double electron_cut_;
  double sampling_cut_;
  Radiator radiator_;
  InnerShells inner_shells_;
  std::vector<Element> elements_;
  std::vector<SeltzerBergerTable> tables_;
  std::array<double, 2> loss_step_{};  ///< By `Particle`.
  std::array<double, 2> rate_step_{};
};

}  // namespace shower
