#pragma once

#include <vector>

#include "materials/material.hpp"
#include "transport/dose_request.hpp"

/// The calibration of Schneider, Bortfeld and Schlegel, Phys. Med. Biol. 45 (2000) 459, as GATE
/// tabulates it. Their scale ends at 1600. As in TOPAS, their densest bone goes on to about 3000,
/// and what lies beyond is titanium.
namespace shower::schneider {

inline constexpr double metal_start = 3001;

struct Tissue {
  double start;           ///< In Hounsfield units.
  MaterialRecipe recipe;  ///< With no density, but for the metal.
};

std::vector<CtCalibration::Point> densities();
std::vector<Tissue> tissues();

}  // namespace shower::schneider
