#pragma once

#include "geometry/cone.hpp"
#include "geometry/polycone.hpp"
#include "geometry/polytope.hpp"

/// The two questions of `solids.hpp` for any solid. Polycones and booleans, which are rare and
/// large, are answered by calls, and the rest in line.
namespace shower {

HOST_DEVICE bool is_box(SolidsView const& solids, Solid const& solid) {
  return solids.repertoire == Repertoire::aligned_boxes || solid.kind == SolidKind::box;
}

HOST_DEVICE bool is_simple(SolidsView const& solids, Solid const& solid) {
  return solids.repertoire != Repertoire::all_solids || solid.kind <= SolidKind::cone;
}

HOST_DEVICE double simple_signed_distance(SolidsView const& solids, Solid const& solid,
                                          Vec3d point) {
  if (is_box(solids, solid)) return box_signed_distance(solid.half, point);
  if (solid.kind == SolidKind::cone) return signed_distance(solids.cones[solid.index], point);
  return signed_distance(solids.polytopes[solid.index], point);
}

HOST_DEVICE Hit simple_hit(SolidsView const& solids, Solid const& solid, Ray const& ray,
                           bool leaving) {
  if (is_box(solids, solid)) {
    return leaving ? box_exit(solid.half, ray) : box_entry(solid.half, ray);
  }
  if (solid.kind == SolidKind::cone) return next_hit(solids.cones[solid.index], ray, leaving);
  return next_hit(solids.polytopes[solid.index], ray, leaving);
}

HOST_DEVICE_CALL double primitive_signed_distance(SolidsView const& solids, Solid const& solid,
                                                  Vec3d point) {
  if (solid.kind != SolidKind::polycone) return simple_signed_distance(solids, solid, point);
  return signed_distance(solids, solids.polycones[solid.index], point);
}

HOST_DEVICE_CALL Hit primitive_hit(SolidsView const& solids, Solid const& solid, Ray ray,
                                   bool leaving) {
  if (solid.kind != SolidKind::polycone) return simple_hit(solids, solid, ray, leaving);
  return next_hit(solids, solids.polycones[solid.index], ray, leaving);
}

HOST_DEVICE_CALL double boolean_signed_distance(SolidsView const& solids, Range program,
                                                Vec3d point) {
  using Kind = BooleanStep::Kind;
  double stack[boolean_stack_size];
  int size = 0;
  double top = 0;
  for (std::uint32_t i = 0; i < program.count; ++i) {
    BooleanStep const& step = solids.boolean_steps[program.first + i];
    if (step.kind == Kind::unite) {
      top = math::min(top, stack[--size]);
    } else if (step.kind == Kind::intersect) {
      top = math::max(top, stack[--size]);
    } else {
      stack[size++] = top;
      top = primitive_signed_distance(solids, step.solid,
                                      step.rotation.transposed_times(point - step.translation));
      if (step.kind == Kind::complement) top = -top;
    }
  }
  return top;
}

/// The nearest surface of any of a boolean's primitives.
HOST_DEVICE Hit nearest_primitive_hit(SolidsView const& solids, Range program, Ray const& ray) {
  Hit nearest;
  for (std::uint32_t i = 0; i < program.count; ++i) {
    BooleanStep const& step = solids.boolean_steps[program.first + i];
    if (step.kind > BooleanStep::Kind::complement) continue;
    Ray const local{step.rotation.transposed_times(ray.position - step.translation),
                    step.rotation.transposed_times(ray.direction)};
    // A surface belongs to the boolean, and so to the outside of a primitive that is subtracted.
    double const depth = primitive_signed_distance(solids, step.solid, local.position);
    bool const inside = step.kind == BooleanStep::Kind::complement ? depth < 0 : depth <= 0;
    Hit const hit = primitive_hit(solids, step.solid, local, inside);
    if (hit.distance < nearest.distance) {
      nearest = {hit.distance, step.rotation * hit.normal, hit.face};
    }
  }
  return nearest;
}

/// Advances through the primitives' surfaces until the boolean's inside test flips. Testing a
/// little beyond each surface makes coincident faces act as one.
HOST_DEVICE_CALL Hit boolean_hit(SolidsView const& solids, Range program, Ray ray, bool leaving) {
  // Each nudge shifts the later hits. No number of them makes a whole push, which would leave a
  // track that crosses such a hit exactly on the surface.
  double const nudge = 0.375 * solids.push;
  Hit hit{0, ray.direction, 0};
  // Out of passes, the hit is a false one, from which the navigator goes on.
  for (std::uint32_t pass = 0; pass < 8 * program.count; ++pass) {
    if ((boolean_signed_distance(solids, program, ray.position) > 0) == leaving) break;
    Hit const next = nearest_primitive_hit(solids, program, ray);
    if (next.distance == never) return leaving ? hit : next;
    hit = {hit.distance + next.distance, next.normal, next.face};
    ray.position = along(along(ray.position, next.distance, ray.direction), nudge, next.normal);
  }
  return hit;
}

HOST_DEVICE double signed_distance(SolidsView const& solids, Solid const& solid, Vec3d point) {
  if (is_simple(solids, solid)) return simple_signed_distance(solids, solid, point);
  if (solid.kind != SolidKind::boolean) return primitive_signed_distance(solids, solid, point);
  return boolean_signed_distance(solids, solids.booleans[solid.index], point);
}

HOST_DEVICE Hit next_hit(SolidsView const& solids, Solid const& solid, Ray const& ray,
                         bool leaving) {
  if (is_simple(solids, solid)) return simple_hit(solids, solid, ray, leaving);
  if (solid.kind != SolidKind::boolean) return primitive_hit(solids, solid, ray, leaving);
  return boolean_hit(solids, solids.booleans[solid.index], ray, leaving);
}

}  // namespace shower
