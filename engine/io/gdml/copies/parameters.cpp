#include "io/gdml/copies/parameters.hpp"

#include <algorithm>
#include <string>

#include "io/gdml/solids/angles.hpp"
#include "io/gdml/solids/primitives.hpp"

namespace shower::gdml {
namespace {

using Spelling = Disguise::Spelling;

// `hz` is the full length, in spite of its name.
constexpr Spelling tube_spellings[] = {{"rmin", "InR"},
                                       {"rmax", "OutR"},
                                       {"z", "hz"},
                                       {"startphi", "StartPhi"},
                                       {"deltaphi", "DeltaPhi"}};
constexpr Spelling ellipsoid_spellings[] = {
    {"ax", "dx"}, {"by", "dy"}, {"cz", "dz"}, {"zcut1", "zBottomCut"}, {"zcut2", "zTopCut"}};
// `numRZ` only counts the planes, so it takes the place of an attribute that is not read.
constexpr Spelling plane_spellings[] = {
    {"startphi", "startPhi"}, {"deltaphi", "openPhi"}, {"numsides", "numSide"}, {"name", "numRZ"}};

constexpr Disguise dimension_kinds[] = {{"box"},
                                        {"trd"},
                                        {"trap"},
                                        {"cone"},
                                        {"sphere"},
                                        {"orb"},
                                        {"torus"},
                                        {"para"},
                                        {"hype"},
                                        {"tube", tube_spellings},
                                        {"ellipsoid", ellipsoid_spellings},
                                        {"polycone", plane_spellings},
                                        {"polyhedra", plane_spellings}};

/// Geant4 departs from the schema, and spells an ellipsoid's dimensions as it does the solid's.
constexpr Disguise plain_ellipsoid{"ellipsoid"};

/// Text that is the same for two elements only if their values are.
void append_values(Element element, Defines const& defines, std::string& key) {
  key += element.tag();
  for (std::string_view const name : element.attribute_names()) {
    key += name.ends_with("unit") || name == "name" || name == Document::text_name
               ? fmt::format(" {}={}", name, element.required(name))
               : fmt::format(" {}={}", name, defines.number(element, name));
  }
  for (Element const child : element.children()) append_values(child, defines, key);
}

}  // namespace

bool ParameterisedSolids::can_resize(std::string_view solid) {
  return solid == "genericPolyhedra" ||
         std::ranges::find(dimension_kinds, solid, &Disguise::tag) != std::end(dimension_kinds);
}

std::size_t ParameterisedSolids::read(Element dimensions) {
  auto const* const kind = std::ranges::find_if(dimension_kinds, [&](Disguise const& candidate) {
    return dimensions.tag() == std::string(candidate.tag) + "_dimensions";
  });
  if (kind == std::end(dimension_kinds)) dimensions.refuse();
  std::string key;
  append_values(dimensions, defines_, key);
  if (auto const known = by_values_.find(key); known != by_values_.end()) return known->second;
  bool const spelt_as_solid = kind->tag == "ellipsoid" && dimensions.attribute("ax");
  model::Shape shape =
      read_primitive(dimensions.disguised(spelt_as_solid ? plain_ellipsoid : *kind), defines_);
  if (auto* const polyhedra = std::get_if<model::Polyhedra>(&shape)) {
    // Unlike those of a <polyhedra>, these radii reach to the corners.
    double const to_side = sincos(polyhedra->span.width / polyhedra->sides / 2).cos;
    for (model::Corner& corner : polyhedra->outline) corner.r *= to_side;
  }
  return by_values_[key] = solids_.add(dimensions, std::move(shape));
}

}  // namespace shower::gdml
