#include "geometry/surfaces/logic.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace shower::surfaces {
namespace {

/// Corner i is the start of edge i, and both are counted round and round.
class Polygon {
 public:
  Polygon(std::vector<model::Corner> const& corners, HalfPlane const& half_plane)
      : corners_(corners), half_plane_(half_plane) {}

  /// What lies to the left of edges `first` to `last`, when those two run on for ever. At a corner
  /// of the chain's convex hull, both edges can run on without meeting the chain again.
  [[nodiscard]] Logic left_of(std::size_t first, std::size_t last) const {
    if (first == last) {
      Vec3d const normal = cross(heading(first), up);
      return half_plane_({normal.x, normal.y}, dot(normal, corner(first)));
    }
    std::size_t const joint = hull_corner(first, last);
    Logic before = left_of(first, joint - 1);
    Logic after = left_of(joint, last);
    bool const convex = cross(heading(joint - 1), heading(joint)).z > 0;
    if (!convex) return std::move(before) | std::move(after);
    before &= std::move(after);
    return before;
  }

 private:
  static constexpr Vec3d up{0, 0, 1};

  [[nodiscard]] Vec3d corner(std::size_t i) const {
    auto const [r, z] = corners_[i % corners_.size()];
    return {r, z, 0};
  }
  [[nodiscard]] Vec3d heading(std::size_t edge) const {
    return unit(corner(edge + 1) - corner(edge));
  }

  /// The corner that lies farthest from both open ends. Of equals, the most central keeps the logic
  /// shallow.
  [[nodiscard]] std::size_t hull_corner(std::size_t first, std::size_t last) const {
    Vec3d const in = heading(first);
    Vec3d const out = heading(last);
    Vec3d away = in - out;
    if (dot(in, out) > 0) away = (cross(in, out).z > 0 ? 1.0 : -1.0) * cross(in + out, up);
    double farthest = -math::infinity<double>;
    double rounding = 0;
    for (std::size_t i = first + 1; i <= last; ++i) {
      farthest = std::max(farthest, dot(away, corner(i)));
      rounding = std::max(rounding, 0x1p-48 * norm(corner(i)));
    }
    auto const off_centre = [&](std::size_t i) { return std::max(i - first, last + 1 - i); };
    std::size_t best = first;
    for (std::size_t i = first + 1; i <= last; ++i) {
      if (dot(away, corner(i)) >= farthest - rounding && off_centre(i) < off_centre(best)) best = i;
    }
    return std::max(best, first + 1);
  }

  std::vector<model::Corner> const& corners_;
  HalfPlane const& half_plane_;
};

}  // namespace

Logic operator!(Logic logic) {
  if (logic.faces.empty() && logic.holes.size() == 1) return std::move(logic.holes.front());
  Logic rest;
  if (logic.faces.size() == 1 && logic.holes.empty() && !logic.bounds) {
    rest.faces = std::move(logic.faces);
    rest.faces.front().flipped ^= true;
  } else {
    rest.holes.push_back(std::move(logic));
  }
  return rest;
}

void operator&=(Logic& first, Logic second) {
  first.faces.insert(first.faces.end(), second.faces.begin(), second.faces.end());
  std::ranges::move(second.holes, std::back_inserter(first.holes));
  if (second.bounds)
    first.bounds = second.bounds->intersection(first.bounds.value_or(*second.bounds));
}

Logic operator|(Logic first, Logic second) {
  std::optional<Bounds> bounds;
  if (first.bounds && second.bounds) bounds.emplace(*first.bounds).include(*second.bounds);
  Logic neither = !std::move(first);
  neither &= !std::move(second);
  Logic either = !std::move(neither);
  either.bounds = bounds;
  return either;
}

Logic polygon_logic(std::vector<model::Corner> const& corners, HalfPlane const& half_plane) {
  auto const [least, greatest] = std::ranges::minmax_element(
      corners, {}, [](model::Corner corner) { return std::pair(corner.r, corner.z); });
  auto const start = static_cast<std::size_t>(least - corners.begin());
  auto turn = static_cast<std::size_t>(greatest - corners.begin());
  if (turn < start) turn += corners.size();
  Polygon const polygon(corners, half_plane);
  Logic logic = polygon.left_of(start, turn - 1);
  logic &= polygon.left_of(turn, start + corners.size() - 1);
  return logic;
}

}  // namespace shower::surfaces
