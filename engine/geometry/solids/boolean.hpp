#pragma once

#include "geometry/solids/primitive_queries.hpp"

/// Boolean solids. Both questions are answered by one walk through the program, over a signed
/// reach: how far, from a point or along a ray, a part's inside test is sure to keep its result,
/// negative inside. A union takes the least reach of its parts, and an intersection the greatest.
namespace shower {

HOST_DEVICE Vec3d point_in(Operand const& operand, Vec3d point) {
  return operand.matrix.transposed_times(point - operand.translation);
}

/// The reach in every direction.
struct PointProbe {
  struct Reach {
    double distance;
  };

  Vec3d point;
  PointBound bound;

  [[nodiscard]] HOST_DEVICE Reach measure(SolidsView const& solids, Operand const& operand,
                                          bool complement, double enough) const {
    if (operand.scaled) enough /= operand.least_scale;
    double const distance =
        operand.least_scale *
        primitive_signed_distance(solids, operand.solid, point_in(operand, point), enough);
    return {complement ? -distance : distance};
  }
};

/// The reach along a ray.
struct RayProbe {
  using Reach = Hit;

  Ray ray;
  RayBound bound;

  [[nodiscard]] HOST_DEVICE Reach measure(SolidsView const& solids, Operand const& operand,
                                          bool complement, double enough) const {
    Ray local{point_in(operand, ray.position), operand.matrix.transposed_times(ray.direction)};
    double stretch = 1;
    if (operand.scaled) {
      stretch = 1 / norm(local.direction);
      local.direction = stretch * local.direction;
      enough /= stretch;
    }
    // A surface belongs to the boolean, and so to the outside of a primitive that is subtracted.
    double const depth = primitive_signed_distance(solids, operand.solid, local.position, 0);
    bool const inside = complement ? depth < 0 : depth <= 0;
    Hit hit = primitive_hit(solids, operand.solid, local, inside, enough);
    hit.normal = operand.matrix * hit.normal;
    if (operand.scaled && hit.distance < never) hit.normal = unit(hit.normal);
    hit.distance = math::max(stretch * hit.distance, least_distance);
    if (inside != complement) hit.distance = -hit.distance;
    return hit;
  }
};

template<class Reach>
HOST_DEVICE void combine(BooleanStep::Mode mode, Reach& sum, Reach const& part) {
  if (mode == BooleanStep::Mode::assign ||
      (mode == BooleanStep::Mode::unite ? part.distance < sum.distance
                                        : part.distance > sum.distance)) {
    sum = part;
  }
}

/// The reach of a boolean. `enough` is positive.
template<class Probe>
HOST_DEVICE typename Probe::Reach boolean_reach(SolidsView const& solids, Range program,
                                                Probe const& probe, double enough) {
  using Kind = BooleanStep::Kind;
  using Reach = typename Probe::Reach;
  // In a union, to leave the stack unwritten: most programs never use it.
  union Stack {
    HOST_DEVICE Stack() {}
    Reach items[boolean_stack_size];
  } stack;
  int size = 0;
  Reach sum{};
  for (std::uint32_t i = 0; i < program.count; ++i) {
    BooleanStep const& step = solids.boolean_steps[program.first + i];
    if (step.kind == Kind::close) {
      combine(step.mode, sum, stack.items[--size]);
      continue;
    }
    // A part matters only while its box is within `needed`.
    double needed = enough;
    bool settled = false;
    if (step.mode != BooleanStep::Mode::assign) {
      bool const unite = step.mode == BooleanStep::Mode::unite;
      double const lead = unite ? sum.distance : -sum.distance;
      settled = -lead >= enough;
      if (unite != step.complement) needed = math::min(lead, enough);
    }
    if (!settled) {
      double const gap = probe.bound(step);
      if (gap <= 0 || gap < needed) {
        if (step.kind == Kind::open) stack.items[size++] = sum;
        if (step.kind == Kind::operand) {
          combine(step.mode, sum,
                  probe.measure(solids, solids.operands[step.link], step.complement, enough));
        }
        continue;
      }
      combine(step.mode, sum, Reach{step.complement ? -gap : gap});
    }
    if (step.kind != Kind::operand) i += step.link;
  }
  return sum;
}

HOST_DEVICE_CALL double boolean_signed_distance(SolidsView const& solids, Range program,
                                                Vec3d point, double enough) {
  return boolean_reach(solids, program, PointProbe{point, PointBound(point)},
                       math::max(enough, solids.push))
      .distance;
}

/// Advances by the reach until the boolean's inside test flips. Testing a little beyond each
/// surface makes coincident faces act as one.
HOST_DEVICE_CALL Hit boolean_hit(SolidsView const& solids, Range program, Ray ray, bool leaving,
                                 double enough) {
  Hit hit = hit_at_once(ray);
  // Out of passes, the hit is a false one, from which the navigator goes on.
  for (std::uint32_t pass = 0; pass < 16 * program.count; ++pass) {
    double const left = enough - hit.distance + solids.push;
    Hit const next = boolean_reach(solids, program, RayProbe{ray, RayBound(ray)}, left);
    if ((next.distance > 0) == leaving) break;
    double const advance = math::abs(next.distance);
    if (advance >= left) return leaving && enough == never ? hit : Hit{};
    hit = {hit.distance + advance, next.normal, next.face};
    ray.position = just_past(solids, ray, advance, next.normal);
    if ((boolean_signed_distance(solids, program, ray.position, 0) > 0) == leaving) break;
  }
  return hit;
}

}  // namespace shower
