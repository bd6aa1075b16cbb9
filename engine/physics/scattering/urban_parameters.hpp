#pragma once

#include "core/particle.hpp"

namespace shower {

struct Material;

/// The fitted constants of Urban's multiple scattering, for one material and one charge.
template<class Real>
struct alignas(2 * sizeof(Real)) BasicUrbanParameters {
  Real reach;  ///< A track gets no farther from its start than this fraction of its range.
  Real inverse_radiation_length;
  Real width[2];    ///< Highland's factor, linear in the logarithm of the thickness.
  Real tail[4];     ///< The tail's exponent.
  Real elastic[2];  ///< The ratio of the transport and elastic mean free paths.
  Real elastic_steps;
};
using UrbanParameters = BasicUrbanParameters<double>;

UrbanParameters make_urban_parameters(Material const& material, Particle lepton);

/// How much thicker a material is to a positron of this energy than to an electron.
double positron_thickness_factor(double mean_z, double energy);

}  // namespace shower
