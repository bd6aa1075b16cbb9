#pragma once

#include "core/vec3.hpp"

namespace shower::gdml {

/// Geant4's tolerance for a full turn, in turns.
inline constexpr double turn_tolerance = 1e-10;

/// An angle in turns. One within 1e-12 turn of a right angle is that right angle, so that a
/// rotation by 90 degrees only permutes the axes.
double to_turns(double radians);
/// The same direction, from 0 to 2 pi.
double azimuth(double radians);

math::SinCos<double> sincos(double radians);
double tan(double radians);
double atan2(double y, double x);

/// Turns a vector about x, then about y, then about z, each anticlockwise.
Matrix3<double> rotation_matrix(Vec3d radians);

}  // namespace shower::gdml
