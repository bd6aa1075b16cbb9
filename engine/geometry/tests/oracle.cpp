#include "geometry/tests/oracle.hpp"

#include <algorithm>
#include <cmath>

#include "core/units.hpp"

namespace shower::oracle {
namespace {

Vec3d into(model::Transform const& transform, Vec3d point) {
  return transform.rotation.transposed() * (point - transform.translation);
}

struct Contains {
  model::Detector const& detector;
  Vec3d point;

  [[nodiscard]] bool within(std::optional<model::Wedge> const& wedge) const {
    return !wedge || std::fmod(std::atan2(point.y, point.x) - wedge->start + 4 * pi<>, 2 * pi<>) <
                         wedge->width;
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

  /// Counts the edges above the point.
  bool operator()(model::Polycone const& polycone) const {
    double const r = std::hypot(point.x, point.y);
    bool inside = false;
    model::Corner from = polycone.outline.back();
    for (model::Corner const to : polycone.outline) {
      if ((from.r > r) != (to.r > r) &&
          std::lerp(from.z, to.z, (r - from.r) / (to.r - from.r)) > point.z) {
        inside = !inside;
      }
      from = to;
    }
    return inside && within(polycone.wedge);
  }

  bool operator()(model::Boolean const& boolean) const {
    bool const first =
        contains(detector, boolean.first.solid, into(boolean.first.transform, point));
    bool const second =
        contains(detector, boolean.second.solid, into(boolean.second.transform, point));
    if (boolean.operation == model::Operation::unite) return first || second;
    return first && second == (boolean.operation == model::Operation::intersect);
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
    auto const daughter = std::ranges::find_if(daughters, holds);
    if (daughter == daughters.end()) return volume;
    point = into(daughter->transform, point);
    volume = daughter->volume;
  }
}

}  // namespace shower::oracle
