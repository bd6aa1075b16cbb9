#include "io/gdml/solids/primitives.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace shower::gdml {
namespace {

/// A hit takes the product of the two.
constexpr std::size_t max_corners = 10'000;
constexpr int max_sides = 10'000;

/// Twice the area of a triangle, positive if it runs anticlockwise.
double twice_area(model::Corner a, model::Corner b, model::Corner c) {
  return (b.r - a.r) * (c.z - a.z) - (b.z - a.z) * (c.r - a.r);
}

/// The first corners of two edges that cross. Edges may touch, and may run along each other, as
/// those of a ring that was slit open do. Only those that share a range of z are compared.
std::optional<std::pair<std::size_t, std::size_t>> crossed_edges(
    Element solid, std::vector<model::Corner> const& corners, double negligible) {
  auto const end_of = [&](std::size_t edge) {
    return corners[edge + 1 < corners.size() ? edge + 1 : 0];
  };
  auto const bottom = [&](std::size_t edge) { return std::min(corners[edge].z, end_of(edge).z); };
  auto const splits = [&](std::size_t edge, std::size_t other) {
    double const first = twice_area(corners[edge], end_of(edge), corners[other]);
    double const second = twice_area(corners[edge], end_of(edge), end_of(other));
    return std::min(first, second) < -negligible && std::max(first, second) > negligible;
  };
  std::vector<std::size_t> edges(corners.size());
  std::iota(edges.begin(), edges.end(), 0);
  std::ranges::stable_sort(edges, {}, bottom);
  for (auto edge = edges.begin(); edge != edges.end(); ++edge) {
    double const top = std::max(corners[*edge].z, end_of(*edge).z);
    auto const above = std::ranges::lower_bound(edge + 1, edges.end(), top, {}, bottom);
    solid.spend(Resource::edge_pairs, static_cast<double>(above - edge - 1));
    for (auto other = edge + 1; other != above; ++other) {
      if (splits(*edge, *other) && splits(*other, *edge)) return std::minmax(*edge, *other);
    }
  }
  return std::nullopt;
}

std::optional<std::string> polygon_fault(Element solid, std::vector<model::Corner> const& corners) {
  if (corners.size() < 3) return "its outline needs at least 3 corners";
  if (corners.size() > max_corners) {
    solid.fail<OversizeError>("its outline has more than the limit of {} corners", max_corners);
  }
  double area = 0;
  double size = 0;
  for (std::size_t i = 1; i < corners.size(); ++i) {
    area += twice_area(corners[0], corners[i - 1], corners[i]);
    size = std::max(
        {size, math::abs(corners[i].r - corners[0].r), math::abs(corners[i].z - corners[0].z)});
  }
  double const negligible = 1e-13 * size * size;
  if (auto const crossed = crossed_edges(solid, corners, negligible)) {
    return fmt::format("its outline crosses itself, at the edges after corners {} and {}",
                       crossed->first + 1, crossed->second + 1);
  }
  if (math::abs(area) <= negligible) return "it has no volume: its outline has no area";
  return std::nullopt;
}

void check_polygon(Element solid, std::vector<model::Corner> const& corners) {
  if (auto const fault = polygon_fault(solid, corners)) solid.fail("{}", *fault);
}

/// Up the outer radii of a solid's `<zplane>`s, and down the inner ones.
std::vector<model::Corner> read_planes(Dimensions const& solid) {
  std::vector<model::Corner> outline;
  std::vector<model::Corner> bore;
  bool rises = false;
  bool falls = false;
  bool has_volume = false;
  std::optional<Element> turn;
  std::optional<Element> swapped;
  for (Element const child : solid.element.children()) {
    if (child.tag() != "zplane") {
      child.ignore();
      continue;
    }
    child.expect_attributes({"z", "rmin", "rmax"});
    double const z = solid.of(child).coordinate("z");
    Dimensions const plane = solid.of(child);
    // Geant4 compares the two in a polycone. In polyhedra they may be the other way round.
    auto const [inner, outer] = solid.element.tag() == "polyhedra"
                                    ? std::pair(plane.size("rmin"), plane.size("rmax"))
                                    : plane.radii("rmin", "rmax");
    if (inner > outer && !swapped) swapped = child;
    if (!outline.empty()) {
      double const step = z - outline.back().z;
      rises |= step > 0;
      falls |= step < 0;
      if (rises && falls && !turn) turn = child;
      if (step == 0 && (inner > outline.back().r || outer < bore.back().r)) {
        child.fail("the sections that meet at this z do not touch");
      }
      has_volume |= step != 0 && (outer != inner || outline.back().r != bore.back().r);
    }
    outline.push_back({outer, z});
    bore.push_back({inner, z});
  }
  outline.insert(outline.end(), bore.rbegin(), bore.rend());
  if (turn && polygon_fault(solid.element, outline)) {
    turn->fail("the planes must be in order of z, or turn back without crossing themselves");
  }
  if (swapped && polygon_fault(solid.element, outline)) swapped->fail("rmin must not exceed rmax");
  if (!has_volume) solid.element.fail("it has no volume: it needs two planes at different z");
  return outline;
}

std::vector<model::Corner> read_points(Dimensions const& solid) {
  std::vector<model::Corner> outline;
  for (Element const child : solid.element.children()) {
    if (child.tag() != "rzpoint") {
      child.ignore();
      continue;
    }
    child.expect_attributes({"r", "z"});
    outline.push_back({solid.of(child).size("r"), solid.of(child).coordinate("z")});
  }
  check_polygon(solid.element, outline);
  return outline;
}

/// All but the outline.
model::Polyhedra read_sides(Dimensions const& solid) {
  double const sides = solid.number("numsides");
  if (sides < 1 || sides > max_sides || sides != std::floor(sides)) {
    solid.element.fail<OversizeError>("numsides must be a whole number from 1 to {}", max_sides);
  }
  model::Wedge const span =
      solid.wedge_or_full_turn().value_or(model::Wedge{solid.start_angle(), 2 * pi<>});
  if (span.width / sides >= pi<> * (1 - turn_tolerance)) {
    solid.element.fail("each side must span less than 180 degrees: raise numsides");
  }
  return {{}, static_cast<int>(sides), span};
}

}  // namespace

model::Shape read_polycone(Dimensions const& polycone) {
  return model::Polycone{read_planes(polycone), polycone.wedge_or_full_turn()};
}

model::Shape read_generic_polycone(Dimensions const& polycone) {
  return model::Polycone{read_points(polycone), polycone.wedge_or_full_turn()};
}

model::Shape read_polyhedra(Dimensions const& polyhedra) {
  model::Polyhedra solid = read_sides(polyhedra);
  solid.outline = read_planes(polyhedra);
  return solid;
}

model::Shape read_generic_polyhedra(Dimensions const& polyhedra) {
  model::Polyhedra solid = read_sides(polyhedra);
  solid.outline = read_points(polyhedra);
  // Here r reaches to the corners, where a zplane's radii reach to the sides.
  double const to_side = sincos(solid.span.width / solid.sides / 2).cos;
  for (model::Corner& corner : solid.outline) corner.r *= to_side;
  return solid;
}

model::Shape read_xtru(Dimensions const& xtru) {
  model::Extrusion solid;
  std::vector<model::Corner> corners;
  for (Element const child : xtru.element.children()) {
    Dimensions const part = xtru.of(child);
    if (child.tag() == "twoDimVertex") {
      child.expect_attributes({"x", "y"});
      auto const [x, y] =
          solid.outline.emplace_back(model::Point2{part.coordinate("x"), part.coordinate("y")});
      corners.push_back({x, y});
    } else if (child.tag() == "section") {
      child.expect_attributes({"zOrder", "zPosition", "xOffset", "yOffset", "scalingFactor"});
      model::Extrusion::Section const section{
          part.coordinate("zPosition"),
          {part.coordinate("xOffset"), part.coordinate("yOffset")},
          part.number("scalingFactor", 1)};
      if (section.scale < 1 / max_scale || section.scale > max_scale) {
        child.fail("scalingFactor must be from {:g} to {:g}", 1 / max_scale, max_scale);
      }
      if (!solid.sections.empty() && section.z - solid.sections.back().z < surface_tolerance) {
        child.fail("zPosition must rise from each section to the next");
      }
      solid.sections.push_back(section);
    } else {
      child.ignore();
    }
  }
  if (solid.sections.size() < 2) xtru.element.fail("it needs at least 2 sections");
  check_polygon(xtru.element, corners);
  return solid;
}

}  // namespace shower::gdml
