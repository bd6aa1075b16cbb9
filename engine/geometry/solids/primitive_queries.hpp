#pragma once

#include "geometry/solids/cone.hpp"
#include "geometry/solids/extrusion.hpp"
#include "geometry/solids/mesh.hpp"
#include "geometry/solids/polycone.hpp"
#include "geometry/solids/polytope.hpp"
#include "geometry/solids/quadric.hpp"
#include "geometry/solids/sphere.hpp"
#include "geometry/solids/torus.hpp"

/// The two questions of `solids.hpp` for any solid but a boolean.
namespace shower {

HOST_DEVICE bool is_box(SolidsView const& solids, Solid const& solid) {
  return repertoire_of(solids) == Repertoire::aligned_boxes || solid.kind == SolidKind::box;
}

HOST_DEVICE bool is_simple(SolidsView const& solids, Solid const& solid) {
  return has_solids_code &&
         (repertoire_of(solids) < Repertoire::all_solids || solid.kind <= SolidKind::cone);
}

HOST_DEVICE double simple_signed_distance(SolidsView const& solids, Solid const& solid,
                                          Vec3d point) {
  if (is_box(solids, solid)) return box_signed_distance(solid.half, point);
  if (solid.kind == SolidKind::cone) return signed_distance(solids.cones[solid.index], point);
  return signed_distance(solids.polytopes[solid.index], point, solids.planes);
}

HOST_DEVICE Hit simple_hit(SolidsView const& solids, Solid const& solid, Ray const& ray,
                           bool leaving) {
  if (is_box(solids, solid)) {
    return leaving ? box_exit(solid.half, ray) : box_entry(solid.half, ray);
  }
  if (solid.kind == SolidKind::cone) return next_hit(solids.cones[solid.index], ray, leaving);
  return next_hit(solids.polytopes[solid.index], ray, leaving, solids.planes);
}

HOST_DEVICE_CALL double primitive_signed_distance(SolidsView const& solids, Solid const& solid,
                                                  Vec3d point, double enough) {
  switch (solid.kind) {
    case SolidKind::polycone:
      return turned_signed_distance(solids, solids.polycones[solid.index], point);
    case SolidKind::polyhedra:
      return turned_signed_distance(solids, solids.polyhedra[solid.index], point);
    case SolidKind::extrusion:
      return signed_distance(solids, solids.extrusions[solid.index], point);
    case SolidKind::sphere:
      return signed_distance(solids.spheres[solid.index], point);
    case SolidKind::torus:
      return signed_distance(solids.tori[solid.index], point);
    case SolidKind::quadrics:
      return signed_distance(solids, solids.quadric_solids[solid.index], point);
    case SolidKind::mesh:
      return mesh_signed_distance(solids, solids.mesh_nodes[solid.index], point, enough);
    default:
      return simple_signed_distance(solids, solid, point);
  }
}

HOST_DEVICE_CALL Hit primitive_hit(SolidsView const& solids, Solid const& solid, Ray ray,
                                   bool leaving, double enough) {
  switch (solid.kind) {
    case SolidKind::polycone:
      return turned_hit(solids, solids.polycones[solid.index], ray, leaving);
    case SolidKind::polyhedra:
      return turned_hit(solids, solids.polyhedra[solid.index], ray, leaving);
    case SolidKind::extrusion:
      return next_hit(solids, solids.extrusions[solid.index], ray, leaving);
    case SolidKind::sphere:
      return next_hit(solids.spheres[solid.index], ray, leaving);
    case SolidKind::torus:
      return next_hit(solids.tori[solid.index], ray, leaving);
    case SolidKind::quadrics:
      return next_hit(solids, solids.quadric_solids[solid.index], ray, leaving);
    case SolidKind::mesh:
      return mesh_hit(solids, solids.mesh_nodes[solid.index], ray, leaving, enough);
    default:
      return simple_hit(solids, solid, ray, leaving);
  }
}

}  // namespace shower
