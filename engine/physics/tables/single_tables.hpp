#pragma once

#include "physics/physics.hpp"

namespace shower {

/// The tables for single precision. They are built in double, and only then rounded.
PhysicsArrays<float> rounded(PhysicsArrays<double> const& arrays);

}  // namespace shower
