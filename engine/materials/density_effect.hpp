#pragma once

#include "materials/material.hpp"

namespace shower {

/// What the collision stopping power needs beyond the density of electrons.
struct IonisationData {
  double mean_excitation_energy = 0;
  DensityEffect density_effect;
};

/// Applies Geant4's rules to a valid recipe. `material` needs its density, elements and electrons.
IonisationData derive_ionisation(MaterialRecipe const& recipe, Material const& material);

}  // namespace shower
