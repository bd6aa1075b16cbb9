#include "geometry/tests/oracle.hpp"

#include <algorithm>
#include <cmath>

#include "core/units.hpp"

namespace shower::oracle {
namespace {

Vec3d into(model::Transform const& transform, Vec3d point) {
  return transform.rotation.transposed() * (point - transform.translation);
}

/// Counts a polygon's edges above the point.
template<class Point>
bool encloses(std::vector<Point> const& outline, double x, double y) {
  bool inside = false;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    auto const [from_x, from_y] = outline[i];
    auto const [to_x, to_y] = outline[(i + 1) % outline.size()];
    if ((from_x > x) != (to_x > x) && std::lerp(from_y, to_y, (x - from_x) / (to_x - from_x)) > y) {
      inside = !inside;
    }
  }
  return inside;
}

struct Contains {
  model::Detector const& detector;
  Vec3d point;

  /// From the start of a wedge.
  [[nodiscard]] double azimuth(model::Wedge const& wedge) const {
    return std::fmod(std::atan2(point.y, point.x) - wedge.start + 4 * pi<>, 2 * pi<>);
  }

  [[nodiscard]] bool within(std::optional<model::Wedge> const& wedge) const {
    return !wedge || azimuth(*wedge) < wedge->width;
  }

  bool operator()(model::Box const& box) const {
    return std::abs(point.x) < box.half.x && std::abs(point.y) < box.half.y &&
           std::abs(point.z) < box.half.z;
  }

  /// The section at the point's z is a trapezoid with two edges along x.
  bool operator()(model::Hexahedron const& solid) const {
    auto const& corners = solid.corners;
    double const t = (point.z - corners[0].z) / (corners[4].z - corners[0].z);
    auto const section = [&](int i) { return (1 - t) * corners[i] + t * corners[i + 4]; };
    double const s = (point.y - section(0).y) / (section(2).y - section(0).y);
    return t > 0 && t < 1 && s > 0 && s < 1 && point.x > std::lerp(section(0).x, section(2).x, s) &&
           point.x < std::lerp(section(1).x, section(3).x, s);
  }

  bool operator()(model::Cone const& cone) const {
    double const t = (point.z / cone.half_z + 1) / 2;
    double const r = std::hypot(point.x, point.y);
    return t > 0 && t < 1 && r >= std::lerp(cone.inner_low, cone.inner_high, t) &&
           r < std::lerp(cone.outer_low, cone.outer_high, t) && within(cone.wedge);
  }

  bool operator()(model::Polycone const& polycone) const {
    return encloses(polycone.outline, std::hypot(point.x, point.y), point.z) &&
           within(polycone.wedge);
  }

  bool operator()(model::Polyhedra const& solid) const {
    double const step = solid.span.width / solid.sides;
    double const angle = std::fmod(azimuth(solid.span), step) - step / 2;
    return encloses(solid.outline, std::hypot(point.x, point.y) * std::cos(angle), point.z) &&
           within(solid.span);
  }

  bool operator()(model::Extrusion const& solid) const {
    for (std::size_t i = 1; i < solid.sections.size(); ++i) {
      auto const& low = solid.sections[i - 1];
      auto const& high = solid.sections[i];
      double const t = (point.z - low.z) / (high.z - low.z);
      if (t < 0 || t >= 1) continue;
      double const scale = std::lerp(low.scale, high.scale, t);
      return encloses(solid.outline, (point.x - std::lerp(low.offset.x, high.offset.x, t)) / scale,
                      (point.y - std::lerp(low.offset.y, high.offset.y, t)) / scale);
    }
    return false;
  }

  bool operator()(model::Sphere const& sphere) const {
    double const r = std::hypot(point.x, point.y, point.z);
    double const theta = std::atan2(std::hypot(point.x, point.y), point.z);
    return r >= sphere.inner && r < sphere.outer && theta >= sphere.theta_start.value_or(0) &&
           theta <= sphere.theta_end.value_or(pi<>) && within(sphere.wedge);
  }

  bool operator()(model::Torus const& torus) const {
    double const r = std::hypot(std::hypot(point.x, point.y) - torus.swept, point.z);
    return r >= torus.inner && r < torus.outer && within(torus.wedge);
  }

  bool operator()(model::QuadricSolid const& solid) const {
    return within(solid.wedge) && std::ranges::all_of(solid.surfaces, [this](auto const& surface) {
             auto const [x, y, z] = point;
             return dot(surface.squares, {x * x, y * y, z * z}) + dot(surface.linear, point) +
                        (surface.xz * x + surface.yz * y) * z + surface.constant <
                    0;
           });
  }

  /// Counts the triangles in a direction that no sample favours.
  bool operator()(model::Mesh const& mesh) const {
    Vec3d const direction{0.5377, -0.3188, 0.7806};
    bool inside = false;
    for (auto const& [a, b, c] : mesh.triangles) {
      double const volume = dot(a - point, cross(b - a, c - a));
      auto const passes = [&](Vec3d from, Vec3d to) {
        return dot(direction, cross(from - point, to - from)) * volume > 0;
      };
      if (passes(a, b) && passes(b, c) && passes(c, a)) inside = !inside;
    }
    return inside;
  }

  bool operator()(model::Operand const& operand) const {
    auto const [x, y, z] = into(operand.transform, point);
    return contains(detector, operand.solid,
                    {x / operand.scale.x, y / operand.scale.y, z / operand.scale.z});
  }

  bool operator()(model::Boolean const& boolean) const {
    bool const first = (*this)(boolean.first);
    bool const second = (*this)(boolean.second);
    if (boolean.operation == model::Operation::unite) return first || second;
    return first && second == (boolean.operation == model::Operation::intersect);
  }

  bool operator()(model::Compound const& compound) const {
    return std::ranges::any_of(compound.parts, *this);
  }
};

}  // namespace

bool contains(model::Detector const& detector, std::size_t solid, Vec3d point) {
  return std::visit(Contains{detector, point}, detector.solids[solid].shape);
}

std::optional<std::size_t> volume_at(model::Detector const& detector, Vec3d point) {
  auto const holds = [&](model::Placement const& placement) {
    return contains(detector, detector.volumes[placement.volume].solid,
                    into(placement.transform, point));
  };
  std::size_t volume = detector.volumes.size() - 1;
  if (!holds({volume, {}})) return std::nullopt;
  while (true) {
    auto const& daughters = detector.volumes[volume].daughters;
    auto const daughter = std::find_if(daughters.rbegin(), daughters.rend(), holds);
    if (daughter == daughters.rend()) return volume;
    point = into(daughter->transform, point);
    volume = daughter->volume;
  }
}

}  // namespace shower::oracle
