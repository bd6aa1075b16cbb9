#pragma once

#include "core/particle.hpp"
#include "materials/material.hpp"

namespace shower {

/// The first transport mean free path of Urban's model (2006), with Geant4 11.4's coefficients.
double transport_mean_free_path(Material const& material, Particle lepton, double energy);

}  // namespace shower
