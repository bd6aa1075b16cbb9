#include "io/gdml/copies/slices.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

#include "core/units.hpp"
#include "io/gdml/limits.hpp"
#include "io/gdml/solids/angles.hpp"

// The positions and frames are those of Geant4's G4ReplicaNavigation and G4Parameterisation*.
namespace shower::gdml {
namespace {

constexpr double full_turn = 2 * pi<>;

/// The share by which slices may outgrow their mother, for files that round the width.
constexpr double fit_tolerance = 1e-6;

/// Slices of one width, from `start` on.
struct Grid {
  int count = 0;
  double width = 0;
  double start = 0;

  [[nodiscard]] double at(double copy) const { return start + copy * width; }
};

/// Measures from the mother's low end, for a mother of this extent.
Grid make_grid(Slicing const& slicing, double extent) {
  auto const& [source, is_replica, axis, count, width, offset] = slicing;
  if (is_replica) return {count, width, (extent - count * width) / 2};
  if (offset >= extent) source.fail("the offset leaves nothing of the mother to divide");
  if (width == 0) return {count, (extent - offset) / count, offset};
  bool const wraps = axis == Axis::phi && extent == full_turn && count > 0;
  double const room =
      std::floor(((wraps ? extent : extent - offset) + fit_tolerance * extent) / width);
  if (room < std::max(count, 1))
    source.fail("only {} slices of this width fit in the mother", room);
  // A count past the limit is refused when it is spent.
  return {count > 0 ? count : static_cast<int>(std::min(room, max_placements + 1.0)), width,
          offset};
}

Vec3d axis_vector(Axis axis) {
  return {axis == Axis::x ? 1.0 : 0.0, axis == Axis::y ? 1.0 : 0.0, axis == Axis::z ? 1.0 : 0.0};
}

model::Transform turn_about_z(double angle) { return {rotation_matrix({0, 0, angle})}; }

model::Wedge normal_wedge(double start, double width) {
  return {azimuth(start), full_turn * std::min(to_turns(width), 1.0)};
}

std::optional<model::Wedge> unless_full(model::Wedge wedge) {
  return wedge.width < full_turn ? std::optional(wedge) : std::nullopt;
}

Slices cut_box(Slicing const& slicing, model::Box const& box) {
  Vec3d const axis = axis_vector(slicing.axis);
  double const half = dot(box.half, axis);
  Grid const grid = make_grid(slicing, 2 * half);
  model::Box const slice{box.half - half * axis + grid.width / 2 * axis};
  return {grid.count, true, [=](int copy) {
            return Slice{slice, {{}, (grid.at(copy + 0.5) - half) * axis}};
          }};
}

/// Each of the four edges along the axis is cut in the same proportions.
Slices cut_hexahedron(Slicing const& slicing, model::Hexahedron const& solid) {
  int const bit = 1 << static_cast<int>(slicing.axis);
  auto const edge = [=](int corner) {
    return solid.corners[corner | bit] - solid.corners[corner & ~bit];
  };
  double extent = 0;
  bool parallel = true;
  for (int corner = 0; corner < 8; ++corner) {
    extent += dot(edge(corner), axis_vector(slicing.axis)) / 8;
    parallel &= norm(edge(corner) - edge(0)) <= 1e-12 * norm(edge(0));
  }
  Grid const grid = make_grid(slicing, extent);
  return {grid.count, parallel, [=](int copy) {
            model::Hexahedron slice;
            Vec3d center{0, 0, 0};
            for (int corner = 0; corner < 8; ++corner) {
              double const share = grid.at(corner & bit ? copy + 1 : copy) / extent;
              slice.corners[corner] = along(solid.corners[corner & ~bit], share, edge(corner));
              center = along(center, 0.125, slice.corners[corner]);
            }
            for (Vec3d& corner : slice.corners) corner = corner - center;
            return Slice{slice, {{}, center}};
          }};
}

/// A tube, cone, polycone or polyhedra, by its planes.
struct Turned {
  struct Plane {
    double z = 0;
    double inner = 0;
    double outer = 0;
  };

  std::vector<Plane> planes;
  model::Wedge span{0, full_turn};
  bool is_cone = false;
  int sides = 0;  ///< Of a polyhedra.

  [[nodiscard]] model::Shape shape() const {
    Plane const& low = planes.front();
    Plane const& high = planes.back();
    if (is_cone) {
      return model::Cone{high.z, low.inner, low.outer, high.inner, high.outer, unless_full(span)};
    }
    std::vector<model::Corner> outline(2 * planes.size());
    for (std::size_t i = 0; i < planes.size(); ++i) {
      outline[i] = {planes[i].outer, planes[i].z};
      outline[outline.size() - 1 - i] = {planes[i].inner, planes[i].z};
    }
    if (sides > 0) return model::Polyhedra{std::move(outline), sides, span};
    return model::Polycone{std::move(outline), unless_full(span)};
  }

  /// The part of one section between two heights, about its own middle.
  [[nodiscard]] Slice between(std::size_t section, double low, double high) const {
    double const middle = std::midpoint(low, high);
    auto const plane_at = [&, from = planes[section], to = planes[section + 1]](double z) {
      double const share = std::clamp((z - from.z) / (to.z - from.z), 0.0, 1.0);
      return Plane{z - middle, math::lerp(from.inner, to.inner, share),
                   math::lerp(from.outer, to.outer, share)};
    };
    Turned const part{
        {plane_at(std::min(low, high)), plane_at(std::max(low, high))}, span, sides == 0, sides};
    return {part.shape(), {{}, {0, 0, middle}}};
  }
};

/// None for an outline that does not run along the outer radii and back along the inner.
std::optional<Turned> from_outline(std::vector<model::Corner> const& outline, model::Wedge span,
                                   int sides = 0) {
  if (outline.size() % 2 != 0) return std::nullopt;
  Turned turned{{}, span, false, sides};
  for (std::size_t i = 0; i < outline.size() / 2; ++i) {
    auto const [inner, outer] = std::minmax(outline[i].r, outline[outline.size() - 1 - i].r);
    if (outline[i].z != outline[outline.size() - 1 - i].z) return std::nullopt;
    turned.planes.push_back({outline[i].z, inner, outer});
  }
  return turned;
}

std::optional<Turned> as_turned(model::Shape const& shape) {
  model::Wedge const whole{0, full_turn};
  if (auto const* cone = std::get_if<model::Cone>(&shape)) {
    return Turned{{{-cone->half_z, cone->inner_low, cone->outer_low},
                   {cone->half_z, cone->inner_high, cone->outer_high}},
                  cone->wedge.value_or(whole),
                  true};
  }
  if (auto const* polycone = std::get_if<model::Polycone>(&shape)) {
    return from_outline(polycone->outline, polycone->wedge.value_or(whole));
  }
  if (auto const* polyhedra = std::get_if<model::Polyhedra>(&shape)) {
    return from_outline(polyhedra->outline, polyhedra->span, polyhedra->sides);
  }
  return std::nullopt;
}

bool is_tube(Turned const& solid) {
  return solid.is_cone && solid.planes[0].inner == solid.planes[1].inner &&
         solid.planes[0].outer == solid.planes[1].outer;
}

Slices cut_azimuth(Slicing const& slicing, Turned solid) {
  Grid grid{slicing.count, slicing.width, slicing.offset + slicing.width / 2};
  double start = -grid.width / 2;
  if (solid.sides > 0) {
    if (slicing.count != solid.sides) {
      slicing.source.fail("the number must be that of the mother's sides, {}", solid.sides);
    }
    if (slicing.width != 0 || slicing.offset != 0) {
      slicing.source.warn(
          "as in Geant4, a polyhedra is cut at its corners, whatever the width and offset");
    }
    grid = {solid.sides, solid.span.width / solid.sides, 0};
    start = solid.span.start;
    solid.sides = 1;
  } else if (!slicing.is_replica) {
    grid = make_grid(slicing, solid.span.width);
    start = solid.span.start;
  }
  solid.span = normal_wedge(start, grid.width);
  return {grid.count, true, [grid, shape = solid.shape()](int copy) {
            return Slice{shape, turn_about_z(grid.at(copy))};
          }};
}

/// The width holds only at the first plane of a tube or cone. Other planes are shared out equally.
Slices cut_radius(Slicing const& slicing, Turned const& solid) {
  Turned::Plane const& first = solid.planes.front();
  Grid const grid = slicing.is_replica
                        ? Grid{slicing.count, slicing.width, slicing.offset - first.inner}
                        : make_grid(slicing, first.outer - first.inner);
  return {grid.count, false, [=](int copy) {
            Turned slice = solid;
            for (Turned::Plane& plane : slice.planes) {
              Grid own = grid;
              if (!is_tube(solid) && !(solid.is_cone && plane.z < 0)) {
                own.width = (plane.outer - plane.inner - grid.start) / grid.count;
              }
              plane = {plane.z, plane.inner + own.at(copy), plane.inner + own.at(copy + 1)};
              if (plane.inner < 0 || plane.outer < plane.inner) {
                slicing.source.fail("the offset leaves a slice no room at z = {} cm", plane.z);
              }
            }
            return Slice{slice.shape(), {}};
          }};
}

/// A polycone that is given only a number is cut at its planes; otherwise within one section.
Slices cut_height(Slicing const& slicing, Turned const& solid) {
  auto const& planes = solid.planes;
  if (!solid.is_cone && slicing.width == 0) {
    if (slicing.count >= std::ssize(planes)) {
      slicing.source.fail("the number exceeds the mother's {} sections", planes.size() - 1);
    }
    return {slicing.count, false, [=](int copy) {
              if (planes[copy].z == planes[copy + 1].z) {
                slicing.source.fail("the mother's section {} has no thickness", copy + 1);
              }
              return solid.between(copy, planes[copy].z, planes[copy + 1].z);
            }};
  }
  auto const [bottom, top] = std::minmax(planes.front().z, planes.back().z);
  Grid grid = make_grid(slicing, top - bottom);
  grid.start += bottom;
  double const slack = fit_tolerance * (top - bottom);
  for (std::size_t section = 0; section + 1 < planes.size(); ++section) {
    auto const [low, high] = std::minmax(planes[section].z, planes[section + 1].z);
    if (low == high || grid.at(0) < low - slack || grid.at(grid.count) > high + slack) continue;
    return {grid.count, is_tube(solid),
            [=](int copy) { return solid.between(section, grid.at(copy), grid.at(copy + 1)); }};
  }
  slicing.source.fail("slices of a given width must lie within one section of the mother");
}

/// A replica in any solid: what the mother has in common with a slab, a sector or a ring.
Slices cut_any(Slicing const& slicing, std::size_t mother, Solids& solids) {
  constexpr double far = 1e6;  // cm.
  return {slicing.count, false, [slicing, mother, &solids](int copy) {
            auto const& [source, is_replica, axis, count, width, offset] = slicing;
            model::Shape cell;
            model::Transform place;
            if (axis == Axis::rho) {
              double const inner = offset + copy * width;
              if (inner < 0) source.fail("the offset must not be negative");
              cell = model::Cone{far, inner, inner + width, inner, inner + width, std::nullopt};
            } else if (axis == Axis::phi) {
              cell = model::Cone{far, 0, far, 0, far, unless_full(normal_wedge(-width / 2, width))};
              place = turn_about_z(offset + (copy + 0.5) * width);
            } else {
              Vec3d const across = Vec3d{1, 1, 1} - axis_vector(axis);
              cell = model::Box{along(far * across, width / 2, axis_vector(axis))};
              place.translation = (copy - (count - 1) / 2.0) * width * axis_vector(axis);
            }
            return Slice{model::Boolean{model::Operation::intersect,
                                        {mother, {place.rotation.transposed(), -place.translation}},
                                        {solids.add(source, cell), {}}},
                         place};
          }};
}

}  // namespace

Slices cut(Slicing const& slicing, std::size_t mother, Solids& solids) {
  model::Shape const& shape = solids[mother].shape;
  Axis const axis = slicing.axis;
  bool const divides = !slicing.is_replica;
  if (axis == Axis::phi && slicing.count * slicing.width > full_turn * (1 + fit_tolerance)) {
    slicing.source.fail("the slices add up to more than a full turn");
  }
  if (auto const* box = std::get_if<model::Box>(&shape);
      box && axis <= Axis::z && !solids[mother].stands_in) {
    return cut_box(slicing, *box);
  }
  if (auto const* solid = std::get_if<model::Hexahedron>(&shape);
      solid && divides && axis <= Axis::z) {
    return cut_hexahedron(slicing, *solid);
  }
  if (auto const solid = as_turned(shape); solid && (divides || solid->sides == 0)) {
    if (axis == Axis::phi) return cut_azimuth(slicing, *solid);
    if (axis == Axis::rho && (divides || is_tube(*solid))) return cut_radius(slicing, *solid);
    if (axis == Axis::z && (divides || solid->is_cone)) return cut_height(slicing, *solid);
  }
  if (divides) {
    slicing.source.fail(
        "the solid '{}' cannot be divided along this axis: a box, trd or para takes x, y or z; a "
        "tube, cone, polycone or polyhedra takes rho, phi or z",
        solids[mother].name);
  }
  return cut_any(slicing, mother, solids);
}

}  // namespace shower::gdml
