#pragma once

#include "geometry/solids/boolean.hpp"
#include "geometry/surfaces/region_queries.hpp"

/// The two questions of `solids.hpp` for any solid. Boxes, polytopes and cones are answered in
/// line, and the rest, which are rare and large, by calls.
namespace shower {

HOST_DEVICE double signed_distance(SolidsView const& solids, Solid const& solid, Vec3d point,
                                   double enough = never) {
  if (is_simple(solids, solid)) return simple_signed_distance(solids, solid, point);
  if constexpr (surfaces::only_plain_regions) {
    return surfaces::margin_at(solids.regions, solid.index, point, enough);
  }
  if (uses_surfaces(solids)) {
    return surfaces::region_signed_distance(solids.regions, solid.index, point, enough);
  }
  if (solid.kind != SolidKind::boolean) {
    return primitive_signed_distance(solids, solid, point, enough);
  }
  return boolean_signed_distance(solids, solids.booleans[solid.index], point, enough);
}

/// A surface belongs to its solid.
HOST_DEVICE bool is_outside(SolidsView const& solids, Solid const& solid, Vec3d point) {
  return signed_distance(solids, solid, point, 0) > 0;
}

HOST_DEVICE Hit next_hit(SolidsView const& solids, Solid const& solid, Ray const& ray, bool leaving,
                         double enough = never) {
  if (is_simple(solids, solid)) return simple_hit(solids, solid, ray, leaving);
  if constexpr (surfaces::only_plain_regions) {
    return surfaces::run_through(solids.regions, solid, ray, leaving, enough);
  }
  if (uses_surfaces(solids)) {
    return surfaces::region_hit(solids.regions, solid, ray, leaving, enough);
  }
  if (solid.kind != SolidKind::boolean) return primitive_hit(solids, solid, ray, leaving, enough);
  return boolean_hit(solids, solids.booleans[solid.index], ray, leaving, enough);
}

}  // namespace shower
