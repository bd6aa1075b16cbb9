#include "geometry/solid_store.hpp"

#include <algorithm>
#include <optional>

#include "core/error.hpp"
#include "core/units.hpp"

namespace shower {
namespace {

template<class T>
Solid append(SolidKind kind, std::vector<T>& list, T const& item) {
  list.push_back(item);
  return {{0, 0, 0}, kind, static_cast<std::uint32_t>(list.size() - 1)};
}

Wedge make_wedge(std::optional<model::Wedge> const& wedge) {
  if (!wedge) return {{}, Wedge::Kind::full_turn};
  auto const start = math::sincos(wedge->start);
  auto const end = math::sincos(wedge->start + wedge->width);
  return {{{start.sin, -start.cos, 0}, {-end.sin, end.cos, 0}},
          wedge->width <= pi<> ? Wedge::Kind::convex : Wedge::Kind::reflex};
}

/// The bounds of everything between two radii and two heights, within a wedge.
Bounds ring_bounds(model::Corner low, model::Corner high,
                   std::optional<model::Wedge> const& wedge) {
  if (!wedge) return {{-high.r, -high.r, low.z}, {high.r, high.r, high.z}};
  Bounds bounds;
  auto const include_spoke = [&](double angle) {
    auto const [sine, cosine] = math::sincos(angle);
    bounds.include(Vec3d{low.r * cosine, low.r * sine, low.z});
    bounds.include(Vec3d{high.r * cosine, high.r * sine, high.z});
  };
  double const end = wedge->start + wedge->width;
  double const quarter = pi<> / 2;
  for (int i = 0; i < 4; ++i) {
    include_spoke(std::min((std::ceil(wedge->start / quarter) + i) * quarter, end));
  }
  include_spoke(wedge->start);
  include_spoke(end);
  return bounds;
}

ConeSurface make_surface(double low, double high, double half_z) {
  double const slope = (high - low) / (2 * half_z);
  return {(low + high) / 2, slope, 1 / math::sqrt(1 + slope * slope)};
}

model::Transform compose(model::Transform const& outer, model::Transform const& inner) {
  return {outer.rotation * inner.rotation, outer.rotation * inner.translation + outer.translation};
}

}  // namespace

SolidStore::SolidStore(model::Detector const& detector) {
  for (model::Solid const& model : detector.solids) {
    complexity_.emplace_back();
    std::visit([this](auto const& shape) { add(shape); }, model.shape);
    if (complexity_.back().primitives > max_boolean_primitives) {
      throw InputError("solid '{}' is made of more than {} primitives", model.name,
                       max_boolean_primitives);
    }
  }
  for (model::Volume const& volume : detector.volumes) {
    if (solids_[volume.solid].index == no_index) compile(detector.solids, volume.solid);
  }
  // At least 32 times the rounding of any coordinate in the world.
  push_ = std::max(0.01 * units::nm, 0x1p-47 * bounds_[detector.volumes.back().solid].reach());
}

bool SolidStore::is_convex(Solid const& solid) const {
  if (solid.kind == SolidKind::cone) {
    Cone const& cone = cones_[solid.index];
    return !cone.hollow && cone.wedge.kind != Wedge::Kind::reflex;
  }
  return solid.kind == SolidKind::box || solid.kind == SolidKind::polytope;
}

void SolidStore::add(model::Box const& box) {
  solids_.push_back({box.half, SolidKind::box, 0});
  bounds_.push_back({-box.half, box.half});
}

void SolidStore::add(model::Hexahedron const& hexahedron) {
  constexpr int faces[face_count][4] = {{0, 2, 6, 4}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 3, 7, 6}, {0, 1, 3, 2}, {4, 5, 7, 6}};
  auto const& corners = hexahedron.corners;
  Bounds bounds;
  Vec3d centre{0, 0, 0};
  for (Vec3d const corner : corners) {
    bounds.include(corner);
    centre = along(centre, 0.125, corner);
  }
  std::vector<Plane> planes;
  for (auto const& [a, b, c, d] : faces) {
    Vec3d const area = cross(corners[c] - corners[a], corners[d] - corners[b]);
    if (norm(area) <= 1e-14 * math::square(norm(corners[c] - corners[a]))) continue;
    Vec3d const middle = 0.25 * (corners[a] + corners[b] + corners[c] + corners[d]);
    Vec3d const normal = dot(area, middle - centre) < 0 ? -unit(area) : unit(area);
    planes.push_back({normal, dot(normal, middle)});
  }
  EXPECT(planes.size() >= 4);
  Polytope polytope{};
  for (std::size_t i = 0; i < face_count; ++i) polytope.planes[i] = planes[i % planes.size()];
  solids_.push_back(append(SolidKind::polytope, polytopes_, polytope));
  bounds_.push_back(bounds);
}

void SolidStore::add(model::Cone const& cone) {
  Cone const stored{cone.half_z, make_surface(cone.outer_low, cone.outer_high, cone.half_z),
                    make_surface(cone.inner_low, cone.inner_high, cone.half_z),
                    cone.inner_low > 0 || cone.inner_high > 0, make_wedge(cone.wedge)};
  solids_.push_back(append(SolidKind::cone, cones_, stored));
  bounds_.push_back(ring_bounds({std::min(cone.inner_low, cone.inner_high), -cone.half_z},
                                {std::max(cone.outer_low, cone.outer_high), cone.half_z},
                                cone.wedge));
}

void SolidStore::add(model::Polycone const& polycone) {
  // Drop repeated corners, and spikes of no area: their two sides would be surfaces of nothing.
  std::vector<model::Corner> outline = polycone.outline;
  auto const at = [&outline](std::size_t i) { return outline[i % outline.size()]; };
  for (std::size_t i = 0; i < outline.size() && outline.size() > 3;) {
    model::Corner const before = at(i + outline.size() - 1);
    model::Corner const after = at(i + 1);
    bool const in_line =
        (at(i).r - before.r) * (after.z - at(i).z) == (at(i).z - before.z) * (after.r - at(i).r);
    if (in_line) outline.erase(outline.begin() + static_cast<std::ptrdiff_t>(i));
    i = in_line ? 0 : i + 1;
  }

  double area = 0;
  model::Corner low{never, never};
  model::Corner high{-never, -never};
  for (std::size_t i = 0; i < outline.size(); ++i) {
    area += (at(i).r + at(i + 1).r) * (at(i + 1).z - at(i).z);
    low = {std::min(low.r, at(i).r), std::min(low.z, at(i).z)};
    high = {std::max(high.r, at(i).r), std::max(high.z, at(i).z)};
  }
  if (area < 0) std::reverse(outline.begin(), outline.end());

  Range edges{static_cast<std::uint32_t>(edges_.size()), 0};
  for (std::size_t i = 0; i < outline.size(); ++i) {
    model::Corner const from = at(i);
    model::Corner const to = at(i + 1);
    double const length = math::sqrt(math::square(to.r - from.r) + math::square(to.z - from.z));
    if (length == 0 || (from.r == 0 && to.r == 0)) continue;
    edges_.push_back(
        {from.r, from.z, to.z, (to.r - from.r) / length, (to.z - from.z) / length, length});
    ++edges.count;
  }
  solids_.push_back(append(SolidKind::polycone, polycones_, {edges, make_wedge(polycone.wedge)}));
  bounds_.push_back(ring_bounds(low, high, polycone.wedge));
}

void SolidStore::add(model::Boolean const& boolean) {
  Bounds bounds = bounds_[boolean.first.solid].transformed(boolean.first.transform);
  Bounds const other = bounds_[boolean.second.solid].transformed(boolean.second.transform);
  if (boolean.operation == model::Operation::unite) bounds.include(other);
  if (boolean.operation == model::Operation::intersect) bounds = bounds.intersection(other);
  bounds_.push_back(bounds);

  Complexity const first = complexity_[boolean.first.solid];
  Complexity const second = complexity_[boolean.second.solid];
  complexity_.back() = {
      first.primitives + second.primitives,
      first.stack == second.stack ? first.stack + 1 : std::max(first.stack, second.stack)};
  // Only the booleans that volumes use get a program: a chain of n would otherwise take n^2.
  solids_.push_back({{0, 0, 0}, SolidKind::boolean, no_index});
}

void SolidStore::compile(std::vector<model::Solid> const& models, std::size_t index) {
  using Kind = BooleanStep::Kind;
  struct Pending {
    model::Operand operand;
    bool complement;
  };
  std::vector<BooleanStep> reversed;
  std::vector<Pending> pending{{{index, {}}, false}};
  while (!pending.empty()) {
    auto const [operand, complement] = pending.back();
    pending.pop_back();
    auto const* boolean = std::get_if<model::Boolean>(&models[operand.solid].shape);
    if (boolean == nullptr) {
      reversed.push_back({solids_[operand.solid], operand.transform.rotation,
                          operand.transform.translation,
                          complement ? Kind::complement : Kind::primitive});
      continue;
    }
    // De Morgan: under a complement, union and intersection change places.
    bool const unite = (boolean->operation == model::Operation::unite) != complement;
    reversed.push_back({{}, {}, {}, unite ? Kind::unite : Kind::intersect});
    Pending deeper{{boolean->first.solid, compose(operand.transform, boolean->first.transform)},
                   complement};
    Pending other{{boolean->second.solid, compose(operand.transform, boolean->second.transform)},
                  complement != (boolean->operation == model::Operation::subtract)};
    if (complexity_[deeper.operand.solid].stack < complexity_[other.operand.solid].stack) {
      std::swap(deeper, other);
    }
    pending.push_back(deeper);
    pending.push_back(other);
  }
  constexpr std::size_t max_steps = 4'000'000;
  if (boolean_steps_.size() + reversed.size() > max_steps) {
    throw InputError("solid '{}' takes the boolean solids past {} operands and operations in all",
                     models[index].name, max_steps);
  }
  Range const program{static_cast<std::uint32_t>(boolean_steps_.size()),
                      static_cast<std::uint32_t>(reversed.size())};
  boolean_steps_.insert(boolean_steps_.end(), reversed.rbegin(), reversed.rend());
  solids_[index] = append(SolidKind::boolean, booleans_, program);
}

}  // namespace shower
