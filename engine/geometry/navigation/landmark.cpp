#include "geometry/navigation/landmark.hpp"

#include "geometry/solids/solid_queries.hpp"

namespace shower {
namespace {

/// In turns, for a shape that is turned about z.
std::optional<double> middle_azimuth(model::Shape const& shape) {
  auto const middle = [](model::Wedge const& wedge) {
    double const turns = (wedge.start + wedge.width / 2) / (2 * pi<>);
    return wedge.width < 2 * pi<> ? turns - std::round(turns) : 0;
  };
  return std::visit(
      [&](auto const& solid) -> std::optional<double> {
        if constexpr (requires { solid.wedge; }) return solid.wedge ? middle(*solid.wedge) : 0;
        if constexpr (requires { solid.span; }) return middle(solid.span);
        return std::nullopt;
      },
      shape);
}

class LandmarkSearch {
 public:
  LandmarkSearch(SolidsView const& solids, Solid const& solid) : solids_(solids), solid_(solid) {}

  [[nodiscard]] bool holds(Vec3d point) const {
    return signed_distance(solids_, solid_, point) < -solids_.push;
  }

  /// The middle of the first stretch of a ray within the solid.
  [[nodiscard]] std::optional<Vec3d> middle_along(Ray const& ray) const {
    // A sector's edge lies on the axis, from which the ray may start.
    Ray inner{along(ray.position, 2 * solids_.push, ray.direction), ray.direction};
    double entry = 0;
    if (is_outside(solids_, solid_, inner.position)) {
      entry = next_hit(solids_, solid_, inner, false).distance + 2 * solids_.push;
      if (entry == never) return std::nullopt;
      inner.position = along(ray.position, entry + 2 * solids_.push, ray.direction);
    }
    double const length = next_hit(solids_, solid_, inner, true).distance + 2 * solids_.push;
    Vec3d const middle = along(ray.position, entry + length / 2, ray.direction);
    return length != never && holds(middle) ? std::optional(middle) : std::nullopt;
  }

  /// The nearest such middle, across z and along it.
  [[nodiscard]] std::optional<Vec3d> nearest_middle(Vec3d start) const {
    constexpr int azimuths = 32;
    std::optional<Vec3d> best;
    auto const look = [&](Vec3d direction) {
      std::optional<Vec3d> const middle = middle_along({start, direction});
      // Rounding must not choose between those that are equally near.
      if (middle && (!best || norm(*middle - start) < 0.999 * norm(*best - start))) best = middle;
    };
    for (int i = 0; i < azimuths; ++i) look(radial(static_cast<double>(i) / azimuths));
    look({0, 0, 1});
    look({0, 0, -1});
    return best;
  }

  static Vec3d radial(double turns) {
    auto const [sine, cosine] = math::sincos_turns(turns);
    return {cosine, sine, 0};
  }

 private:
  SolidsView const& solids_;
  Solid const& solid_;
};

}  // namespace

Vec3d landmark_of(model::Detector const& detector, Geometry const& geometry, std::size_t volume) {
  std::size_t const index = detector.volumes[volume].solid;
  model::Shape const& shape = detector.solids[index].shape;
  if (std::holds_alternative<model::Box>(shape)) return {0, 0, 0};
  // The same for either navigator.
  SolidsView const solids = geometry.solids().view(InHostMemory{});
  Solid const& solid = geometry.solids().solid(index);
  Bounds const& bounds = geometry.bounds(index);
  LandmarkSearch const search(solids, solid);
  Vec3d const centre = bounds.centre();
  if (search.holds({0, 0, 0}) && max_component(abs(centre) - 0.25 * bounds.size()) <= 0) {
    return {0, 0, 0};
  }
  if (auto const azimuth = middle_azimuth(shape)) {
    Vec3d const on_axis{0, 0, centre.z};
    if (search.holds(on_axis)) return on_axis;
    if (auto const middle = search.middle_along({on_axis, LandmarkSearch::radial(*azimuth)})) {
      return *middle;
    }
  }
  if (search.holds(centre)) return centre;
  if (auto const middle = search.nearest_middle(centre)) return *middle;
  Probes const probes = probe(solids, solid, bounds);
  return probes.within.empty() ? centre : probes.within.front();
}

}  // namespace shower
