#include "geometry/solids/solid_store.hpp"

#include <algorithm>
#include <optional>

#include "core/error.hpp"
#include "core/units.hpp"
#include "geometry/solids/boolean_compiler.hpp"
#include "geometry/solids/outline.hpp"
#include "geometry/solids/polytope.hpp"
#include "geometry/tree/bvh_builder.hpp"

namespace shower {
namespace {

template<class T>
Solid append(SolidKind kind, std::vector<T>& list, T const& item) {
  list.push_back(item);
  return {{0, 0, 0}, kind, static_cast<std::uint32_t>(list.size() - 1)};
}

/// What a list has gained since it had `size` items.
template<class T>
Range since(std::size_t size, std::vector<T> const& list) {
  return {static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(list.size() - size)};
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

Quadric make_quadric(model::Quadric const& model) {
  Quadric quadric{model.squares,  model.xz / 2, model.yz / 2, 0.5 * model.linear,
                  model.constant, never,        -never};
  // Gershgorin's bounds.
  Vec3d const spread =
      abs(Vec3d{quadric.xz, quadric.yz, math::abs(quadric.xz) + math::abs(quadric.yz)});
  for (int axis = 0; axis < 3; ++axis) {
    double const middle = model.squares[axis];
    if (middle == 0 && spread[axis] == 0 && model.linear[axis] == 0) continue;
    quadric.least_curvature = std::min(quadric.least_curvature, middle - spread[axis]);
    quadric.most_curvature = std::max(quadric.most_curvature, middle + spread[axis]);
  }
  return quadric;
}

/// Even a sliver gets a normal that is square to its longest edge, so its plane holds its corners.
Triangle make_triangle(std::array<Vec3d, 3> corners) {
  auto const length = [&corners](int edge) {
    return norm(corners[(edge + 1) % 3] - corners[edge]);
  };
  int longest = 0;
  for (int edge = 1; edge < 3; ++edge) longest = length(edge) > length(longest) ? edge : longest;
  std::rotate(corners.begin(), corners.begin() + longest, corners.end());
  EXPECT(length(0) > 0);
  Vec3d const base = unit(corners[1] - corners[0]);
  Vec3d const side = corners[2] - corners[0];
  Vec3d height = along(side, -dot(side, base), base);
  if (norm(height) <= 1e-14 * length(0)) {
    height = cross(base, math::abs(base.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0});
  }
  return {{corners[0], corners[1], corners[2]}, unit(cross(base, height))};
}

/// Only the booleans that volumes use get a program: a chain of n would otherwise take n^2.
constexpr Solid uncompiled{{0, 0, 0}, SolidKind::boolean, no_index};

}  // namespace

SolidStore::SolidStore(model::Detector const& detector) {
  std::vector<std::size_t> primitives;
  for (model::Solid const& model : detector.solids) {
    if (std::optional<ConvexBody> const body = convex_form(model.shape)) {
      add_polytope(body->planes(), body->bounds());
    } else {
      std::visit([this](auto const& shape) { add(shape); }, model.shape);
    }
    std::size_t count = 0;
    model::for_each_operand(model.shape,
                            [&](model::Operand const& part) { count += primitives[part.solid]; });
    if (count > max_boolean_primitives) {
      throw InputError("solid '{}' is made of more than {} primitives", model.name,
                       max_boolean_primitives);
    }
    primitives.push_back(std::max<std::size_t>(count, 1));
  }
  for (model::Volume const& volume : detector.volumes) {
    if (solids_[volume.solid].index != no_index) continue;
    std::size_t const first = boolean_steps_.size();
    compile_boolean({detector.solids, solids_, bounds_}, volume.solid, boolean_steps_, operands_);
    solids_[volume.solid] = append(SolidKind::boolean, booleans_, since(first, boolean_steps_));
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

std::optional<ConvexBody> SolidStore::convex_form(model::Shape const& shape) const {
  if (auto const* polyhedra = std::get_if<model::Polyhedra>(&shape))
    return ConvexBody::of(*polyhedra);
  if (auto const* extrusion = std::get_if<model::Extrusion>(&shape))
    return ConvexBody::of(*extrusion);
  auto const* boolean = std::get_if<model::Boolean>(&shape);
  if (boolean == nullptr || boolean->operation == model::Operation::unite) return std::nullopt;
  std::optional<ConvexBody> const first = convex_form(boolean->first);
  std::optional<ConvexBody> const second = convex_form(boolean->second);
  return first && second ? ConvexBody::of(boolean->operation, *first, *second) : std::nullopt;
}

std::optional<ConvexBody> SolidStore::convex_form(model::Operand const& operand) const {
  Solid const& solid = solids_[operand.solid];
  std::vector<Plane> planes;
  if (solid.kind == SolidKind::box) {
    for (Vec3d const axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
      planes.insert(planes.end(), {{-axis, dot(axis, solid.half)}, {axis, dot(axis, solid.half)}});
    }
  } else if (solid.kind == SolidKind::polytope) {
    for_each_face(polytopes_[solid.index], planes_.data(),
                  [&planes](Plane const& plane, int /*face*/) { planes.push_back(plane); });
  } else {
    return std::nullopt;
  }
  return ConvexBody::placed(planes, operand);
}

void SolidStore::add_polytope(std::vector<Plane> const& planes, Bounds const& bounds) {
  Polytope polytope{};
  for (std::size_t i = 0; i < face_count; ++i) polytope.planes[i] = planes[i % planes.size()];
  std::size_t const first = planes_.size();
  for (std::size_t i = face_count; i < planes.size(); ++i) planes_.push_back(planes[i]);
  polytope.more = since(first, planes_);
  solids_.push_back(append(SolidKind::polytope, polytopes_, polytope));
  bounds_.push_back(bounds);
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
  add_polytope(planes, bounds);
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
  std::vector<model::Corner> const outline = anticlockwise(polycone.outline);
  Range const edges = add_edges(outline, Axis::skipped, edges_);
  solids_.push_back(append(SolidKind::polycone, polycones_, {edges, make_wedge(polycone.wedge)}));
  auto const [low, high] = extent(outline);
  bounds_.push_back(ring_bounds(low, high, polycone.wedge));
}

void SolidStore::add(model::Polyhedra const& polyhedra) {
  std::vector<model::Corner> const outline = anticlockwise(polyhedra.outline);
  auto const [low, high] = extent(outline);
  double const start = polyhedra.span.start / (2 * pi<>);
  double const step = polyhedra.span.width / (2 * pi<>) / polyhedra.sides;
  double const to_corner = 1 / math::sincos_turns(step / 2).cos;
  std::size_t const first_side = sides_.size();
  Bounds bounds;
  for (int i = 0; i <= polyhedra.sides; ++i) {
    if (i < polyhedra.sides) sides_.push_back(math::sincos_turns(start + (i + 0.5) * step));
    auto const [sine, cosine] = math::sincos_turns(start + i * step);
    for (auto const [r, z] : {low, high}) {
      bounds.include(Vec3d{to_corner * r * cosine, to_corner * r * sine, z});
    }
  }
  bool const full_turn = polyhedra.span.width >= 2 * pi<>;
  solids_.push_back(append(SolidKind::polyhedra, polyhedra_,
                           {add_edges(outline, Axis::skipped, edges_), since(first_side, sides_),
                            make_wedge(full_turn ? std::nullopt : std::optional(polyhedra.span))}));
  bounds_.push_back(bounds);
}

void SolidStore::add(model::Extrusion const& extrusion) {
  std::vector<model::Corner> outline;
  for (auto const [x, y] : extrusion.outline) outline.push_back({x, y});
  outline = anticlockwise(outline);
  auto const [low, high] = extent(outline);
  auto const placing = [](model::Extrusion::Section const& section) {
    return Vec3d{section.offset.x, section.offset.y, section.scale};
  };
  std::size_t const first_storey = storeys_.size();
  Bounds bounds;
  for (std::size_t i = 0; i < extrusion.sections.size(); ++i) {
    auto const& section = extrusion.sections[i];
    for (auto const [x, y] : {low, high}) {
      bounds.include(Vec3d{section.offset.x + section.scale * x,
                           section.offset.y + section.scale * y, section.z});
    }
    if (i == 0) continue;
    auto const& below = extrusion.sections[i - 1];
    Vec3d const rate = (1 / (section.z - below.z)) * (placing(section) - placing(below));
    double lean = 0;
    for (auto const [x, y] : outline) {
      lean = std::max(lean, math::square(rate.x + rate.z * x) + math::square(rate.y + rate.z * y));
    }
    storeys_.push_back({below.z, section.z, placing(below), rate, 1 / math::sqrt(1 + lean)});
  }
  solids_.push_back(
      append(SolidKind::extrusion, extrusions_,
             {add_edges(outline, Axis::kept, edges_), since(first_storey, storeys_)}));
  bounds_.push_back(bounds);
}

void SolidStore::add(model::Sphere const& sphere) {
  using Angle = math::SinCos<double>;
  Angle const south = sphere.theta_end ? math::sincos(*sphere.theta_end) : Angle{0, -1};
  Angle const north = sphere.theta_start ? math::sincos(*sphere.theta_start) : Angle{0, 1};
  solids_.push_back(append(SolidKind::sphere, spheres_,
                           {sphere.inner, sphere.outer, {south, north}, make_wedge(sphere.wedge)}));
  double const widest = north.cos >= 0 && south.cos <= 0 ? 1 : std::max(north.sin, south.sin);
  bounds_.push_back(ring_bounds(
      {sphere.inner * std::min(north.sin, south.sin),
       south.cos * (south.cos < 0 ? sphere.outer : sphere.inner)},
      {sphere.outer * widest, north.cos * (north.cos > 0 ? sphere.outer : sphere.inner)},
      sphere.wedge));
}

void SolidStore::add(model::Torus const& torus) {
  solids_.push_back(append(SolidKind::torus, tori_,
                           {torus.inner, torus.outer, torus.swept, make_wedge(torus.wedge)}));
  bounds_.push_back(ring_bounds({torus.swept - torus.outer, -torus.outer},
                                {torus.swept + torus.outer, torus.outer}, torus.wedge));
}

void SolidStore::add(model::QuadricSolid const& solid) {
  EXPECT(solid.surfaces.size() <= face_count);
  std::size_t const first = quadrics_.size();
  for (model::Quadric const& surface : solid.surfaces) quadrics_.push_back(make_quadric(surface));
  solids_.push_back(append(SolidKind::quadrics, quadric_solids_,
                           {since(first, quadrics_), make_wedge(solid.wedge)}));
  bounds_.push_back({solid.low, solid.high});
}

void SolidStore::add(model::Mesh const& mesh) {
  Bounds bounds;
  std::vector<BvhItem> items;
  for (auto const& corners : mesh.triangles) {
    BvhItem& item = items.emplace_back(BvhItem{{}, static_cast<std::uint32_t>(triangles_.size())});
    for (Vec3d const corner : corners) item.bounds.include(corner);
    bounds.include(item.bounds);
    triangles_.push_back(make_triangle(corners));
  }
  BvhNode root = rounded_outwards(bounds);
  root.link = build_bvh(items, mesh_nodes_);
  solids_.push_back(append(SolidKind::mesh, mesh_nodes_, root));
  bounds_.push_back(bounds);
}

void SolidStore::add(model::Boolean const& boolean) {
  Bounds bounds = bounds_of(boolean.first);
  Bounds const other = bounds_of(boolean.second);
  if (boolean.operation == model::Operation::unite) bounds.include(other);
  if (boolean.operation == model::Operation::intersect) bounds = bounds.intersection(other);
  bounds_.push_back(bounds);
  solids_.push_back(uncompiled);
}

void SolidStore::add(model::Compound const& compound) {
  Bounds bounds;
  for (model::Operand const& part : compound.parts) bounds.include(bounds_of(part));
  bounds_.push_back(bounds);
  solids_.push_back(uncompiled);
}

Bounds SolidStore::bounds_of(model::Operand const& operand) const {
  return bounds_[operand.solid].transformed(
      {operand.transform.rotation * scaling(operand.scale), operand.transform.translation});
}

}  // namespace shower
