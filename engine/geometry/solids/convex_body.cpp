#include "geometry/solids/convex_body.hpp"

#include <algorithm>
#include <array>

#include "core/units.hpp"
#include "geometry/solids/outline.hpp"
#include "geometry/solids/polytope.hpp"

namespace shower {
namespace {

Plane plane_through(Vec3d point, Vec3d outwards) {
  Vec3d const normal = unit(outwards);
  return {normal, dot(normal, point)};
}

/// Elimination with pivoting leaves the point on its planes even if two are nearly parallel.
std::optional<Vec3d> meeting_point(std::array<Plane, 3> rows) {
  for (int axis = 0; axis < 3; ++axis) {
    for (int row = axis + 1; row < 3; ++row) {
      if (math::abs(rows[row].normal[axis]) > math::abs(rows[axis].normal[axis])) {
        std::swap(rows[row], rows[axis]);
      }
    }
    Plane const& pivot = rows[axis];
    if (math::abs(pivot.normal[axis]) < 1e-15) return std::nullopt;
    for (int row = axis + 1; row < 3; ++row) {
      double const factor = rows[row].normal[axis] / pivot.normal[axis];
      rows[row] = {rows[row].normal - factor * pivot.normal,
                   rows[row].offset - factor * pivot.offset};
    }
  }
  auto const& [a, b, c] = rows;
  double const z = c.offset / c.normal.z;
  double const y = (b.offset - b.normal.z * z) / b.normal.y;
  return Vec3d{(a.offset - a.normal.y * y - a.normal.z * z) / a.normal.x, y, z};
}

/// Twice the area of a triangle that spans most of the convex polygon with these corners.
double breadth(std::vector<Vec3d> const& corners) {
  Vec3d side{0, 0, 0};
  for (Vec3d const corner : corners) {
    if (norm(corner - corners[0]) > norm(side)) side = corner - corners[0];
  }
  double most = 0;
  for (Vec3d const corner : corners) most = std::max(most, norm(cross(side, corner - corners[0])));
  return most;
}

/// For a polygon that runs anticlockwise.
bool is_convex(std::vector<model::Corner> const& outline) {
  for (std::size_t i = 0; i < outline.size(); ++i) {
    auto const [r, z] = outline[i];
    auto const [next_r, next_z] = outline[(i + 1) % outline.size()];
    for (model::Corner const other : outline) {
      if ((next_r - r) * (other.z - z) < (next_z - z) * (other.r - r)) return false;
    }
  }
  return true;
}

}  // namespace

ConvexBody::ConvexBody(std::vector<Plane> const& planes) {
  for (Plane const& plane : planes) {
    tolerance_ = std::max(tolerance_, 1e-13 * math::abs(plane.offset));
  }
  std::vector<std::vector<Vec3d>> faces(planes.size());
  for (std::size_t i = 0; i < planes.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      for (std::size_t k = 0; k < j; ++k) {
        std::optional<Vec3d> const point = meeting_point({planes[i], planes[j], planes[k]});
        if (!point) continue;
        double const slack = tolerance_ + 1e-15 * norm(*point);
        if (std::ranges::any_of(
                planes, [&](Plane const& plane) { return height_above(plane, *point) > slack; })) {
          continue;
        }
        corners_.push_back(*point);
        bounds_.include(*point);
        for (std::size_t const face : {i, j, k}) faces[face].push_back(*point);
      }
    }
  }
  std::vector<std::pair<double, std::size_t>> by_width;
  for (std::size_t i = 0; i < planes.size(); ++i) {
    double const width = breadth(faces[i]);
    if (width > tolerance_ * bounds_.reach()) by_width.emplace_back(-width, i);
  }
  std::ranges::sort(by_width);
  for (auto const& [width, i] : by_width) {
    Plane const& plane = planes[i];
    bool const repeats = std::ranges::any_of(
        planes_, [&](Plane const& other) { return norm(other.normal - plane.normal) < 1e-13; });
    if (!repeats) planes_.push_back(plane);
  }
}

std::optional<ConvexBody> ConvexBody::if_solid(std::vector<Plane> const& planes) {
  ConvexBody body(planes);
  bool const flat = std::ranges::any_of(planes, [&body](Plane const& plane) {
    return body.lies_below({-plane.normal, -plane.offset}, 1000 * body.tolerance_);
  });
  if (flat || body.planes_.size() < 4 || body.planes_.size() > most_planes) return std::nullopt;
  if (body.planes_.size() < planes.size() && !body.can_do_without(planes)) return std::nullopt;
  return body;
}

bool ConvexBody::can_do_without(std::vector<Plane> const& planes) const {
  // The cage gives corners to a side that was left open.
  std::vector<Plane> caged = planes_;
  for (Vec3d const axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
    caged.insert(caged.end(), {{axis, 2 * bounds_.reach()}, {-axis, 2 * bounds_.reach()}});
  }
  ConvexBody const kept(caged);
  return std::ranges::all_of(
      planes, [&](Plane const& plane) { return kept.lies_below(plane, 100 * kept.tolerance_); });
}

bool ConvexBody::lies_below(Plane const& plane, double tolerance) const {
  return std::ranges::all_of(
      corners_, [&](Vec3d corner) { return height_above(plane, corner) <= tolerance; });
}

std::optional<ConvexBody> ConvexBody::of(model::Polyhedra const& polyhedra) {
  std::vector<model::Corner> const outline = anticlockwise(polyhedra.outline);
  auto const [low, high] = extent(outline);
  if (polyhedra.span.width < 2 * pi<> || outline.size() > most_planes || !is_convex(outline)) {
    return std::nullopt;
  }
  std::vector<Plane> planes = {{{0, 0, -1}, -low.z}, {{0, 0, 1}, high.z}};
  for (std::size_t i = 0; i < outline.size(); ++i) {
    auto const [r, z] = outline[i];
    auto const [next_r, next_z] = outline[(i + 1) % outline.size()];
    if (next_z < z && (r > 0 || next_r > 0)) return std::nullopt;  // It is hollow.
    if (next_z <= z) continue;
    if (planes.size() + polyhedra.sides > most_planes) return std::nullopt;
    for (int side = 0; side < polyhedra.sides; ++side) {
      auto const [sine, cosine] =
          math::sincos_turns(polyhedra.span.start / (2 * pi<>)+(side + 0.5) / polyhedra.sides);
      planes.push_back(plane_through({r * cosine, r * sine, z},
                                     {(next_z - z) * cosine, (next_z - z) * sine, r - next_r}));
    }
  }
  return if_solid(planes);
}

std::optional<ConvexBody> ConvexBody::of(model::Extrusion const& extrusion) {
  if (extrusion.sections.size() > 2 || extrusion.outline.size() + 2 > most_planes) {
    return std::nullopt;
  }
  std::vector<model::Corner> outline;
  for (auto const [x, y] : extrusion.outline) outline.push_back({x, y});
  outline = anticlockwise(outline);
  if (!is_convex(outline)) return std::nullopt;
  auto const on = [](model::Extrusion::Section const& section, model::Corner corner) {
    return Vec3d{section.offset.x + section.scale * corner.r,
                 section.offset.y + section.scale * corner.z, section.z};
  };
  auto const& low = extrusion.sections[0];
  auto const& high = extrusion.sections[1];
  std::vector<Plane> planes = {{{0, 0, -1}, -low.z}, {{0, 0, 1}, high.z}};
  for (std::size_t i = 0; i < outline.size(); ++i) {
    model::Corner const corner = outline[i];
    model::Corner const next = outline[(i + 1) % outline.size()];
    Vec3d const edge{next.r - corner.r, next.z - corner.z, 0};
    planes.push_back(
        plane_through(on(low, corner), cross(edge, on(high, corner) - on(low, corner))));
  }
  return if_solid(planes);
}

std::optional<ConvexBody> ConvexBody::of(model::Operation operation, ConvexBody const& first,
                                         ConvexBody const& second) {
  if (operation == model::Operation::unite) return std::nullopt;
  std::vector<Plane> planes = first.planes_;
  if (operation == model::Operation::intersect) {
    planes.insert(planes.end(), second.planes_.begin(), second.planes_.end());
    return if_solid(planes);
  }
  // One plane makes the whole cut if all of `first` that lies below it lies in `second`.
  for (Plane const& cut : second.planes_) {
    if (first.lies_below(cut, first.tolerance_)) continue;
    planes.push_back(cut);
    ConvexBody const removed(planes);
    if (std::ranges::all_of(second.planes_, [&](Plane const& plane) {
          return removed.lies_below(plane, removed.tolerance_);
        })) {
      planes.back() = {-cut.normal, -cut.offset};
      return if_solid(planes);
    }
    planes.pop_back();
  }
  return std::nullopt;
}

std::optional<ConvexBody> ConvexBody::placed(std::vector<Plane> planes,
                                             model::Operand const& operand) {
  auto const& [rotation, translation] = operand.transform;
  Vec3d const scale = operand.scale;
  Matrix3<double> const for_points = rotation * scaling(scale);
  Matrix3<double> const for_normals = rotation * scaling({1 / scale.x, 1 / scale.y, 1 / scale.z});
  for (Plane& plane : planes) {
    plane = plane_through(for_points * (plane.offset * plane.normal) + translation,
                          for_normals * plane.normal);
  }
  return if_solid(planes);
}

}  // namespace shower
