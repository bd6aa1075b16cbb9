#pragma once

#include "geometry/model.hpp"

/// Geant4's solids with one or two quadric faces, from valid dimensions.
namespace shower::model {

/// The part of `surface` between two heights, which reaches at most `half` from the axis.
inline QuadricSolid between_planes(Quadric const& surface, Point2 half, double low, double high) {
  return {{{{0, 0, 0}, {0, 0, -1}, low}, {{0, 0, 0}, {0, 0, 1}, -high}, surface},
          {-half.x, -half.y, low},
          {half.x, half.y, high},
          std::nullopt};
}

/// Within r^2 = waist^2 + slope^2 z^2 (`sign` 1), or around it (-1).
inline Quadric hyperboloid(double waist, double slope, double sign) {
  return {sign * Vec3d{1, 1, -slope * slope}, {0, 0, 0}, -sign * waist * waist};
}

/// `low` and `high` are the outward unit normals of its ends.
inline QuadricSolid cut_tube(double inner, double outer, double half_z, Vec3d low, Vec3d high,
                             std::optional<Wedge> wedge) {
  auto const plane = [half_z](Vec3d normal) {
    return Quadric{{0, 0, 0}, normal, -half_z * math::abs(normal.z)};
  };
  auto const reach = [half_z, outer](Vec3d normal) {
    return half_z + outer * norm(Vec3d{normal.x, normal.y, 0}) / math::abs(normal.z);
  };
  QuadricSolid solid{{plane(low), plane(high), hyperboloid(outer, 0, 1)},
                     {-outer, -outer, -reach(low)},
                     {outer, outer, reach(high)},
                     wedge};
  if (inner > 0) solid.surfaces.push_back(hyperboloid(inner, 0, -1));
  return solid;
}

inline QuadricSolid elliptical_tube(Vec3d half) {
  auto const [x, y, z] = half;
  return between_planes({{y / x, x / y, 0}, {0, 0, 0}, -x * y}, {x, y}, -z, z);
}

/// The part from z = `low` to `high`.
inline QuadricSolid ellipsoid(Vec3d half, double low, double high) {
  auto const [x, y, z] = half;
  return between_planes({{1 / (x * x), 1 / (y * y), 1 / (z * z)}, {0, 0, 0}, -1}, {x, y}, low,
                        high);
}

/// The part within `cut` of z = 0. `cut` is at most `apex`.
inline QuadricSolid elliptical_cone(Point2 slopes, double apex, double cut) {
  auto const [x, y] = slopes;
  return between_planes({{1 / (x * x), 1 / (y * y), -1}, {0, 0, 2 * apex}, -apex * apex},
                        {x * (apex + cut), y * (apex + cut)}, -cut, cut);
}

/// By its radii at -half_z and +half_z.
inline QuadricSolid paraboloid(double low, double high, double half_z) {
  return between_planes(
      {{1, 1, 0}, {0, 0, (low * low - high * high) / (2 * half_z)}, -(low * low + high * high) / 2},
      {high, high}, -half_z, half_z);
}

/// By its radii at z = 0, and the tangents of its stereo angles.
inline QuadricSolid hyperbolic_tube(double inner, double outer, double inner_slope,
                                    double outer_slope, double half_z) {
  double const widest = norm(Vec3d{outer, outer_slope * half_z, 0});
  QuadricSolid solid =
      between_planes(hyperboloid(outer, outer_slope, 1), {widest, widest}, -half_z, half_z);
  if (inner > 0 || inner_slope != 0) solid.surfaces.push_back(hyperboloid(inner, inner_slope, -1));
  return solid;
}

}  // namespace shower::model
