#pragma once

#include "materials/material.hpp"

/// Range cuts as energies. Geant4 converts them with rough formulas of its own, not with its
/// tables, and these are those formulas.
namespace shower {

/// The least energy of a knock-on electron.
double electron_threshold(Material const& material, double range_cut);

/// The least energy of a bremsstrahlung photon.
double photon_threshold(Material const& material, double range_cut);

}  // namespace shower
