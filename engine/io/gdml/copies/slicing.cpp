#include "io/gdml/copies/slicing.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>

namespace shower::gdml {
namespace {

// In the order of `Axis`.
constexpr std::array<std::string_view, 5> replica_axes{"x", "y", "z", "rho", "phi"};
constexpr std::array<std::string_view, 5> division_axes{"kXAxis", "kYAxis", "kZAxis", "kRho",
                                                        "kPhi"};

double read_extent(Element element, std::string_view attribute, Axis axis, Defines const& defines) {
  // Geant4's writer gives a 0 whichever unit comes first.
  double const value = defines.number(element, attribute);
  if (value == 0) return 0;
  if (axis == Axis::phi) return value * Defines::any_unit(element, Dimension::angle);
  // Geant4 demands the unit of an angle in a division in rho.
  return defines.length(element, attribute, Defines::any_unit(element, Dimension::length));
}

Axis read_direction(Element direction, Defines const& defines) {
  std::optional<Axis> axis;
  for (std::string_view const name : direction.attribute_names()) {
    auto const* const found = std::ranges::find(replica_axes, name);
    if (found == replica_axes.end() || defines.number(direction, name) != 1) continue;
    if (axis) direction.warn("it names several axes; as in Geant4, the last counts");
    axis = static_cast<Axis>(found - replica_axes.begin());
  }
  if (!axis) direction.fail("exactly one of {} must be 1", fmt::join(replica_axes, ", "));
  return *axis;
}

}  // namespace

Slicing read_replica(Element element, Defines const& defines) {
  Element const rule = element.required_child("replicate_along_axis");
  Axis const axis = read_direction(rule.required_child("direction"), defines);
  Slicing slicing{element, true, axis,
                  element.attribute("number") ? defines.integer(element, "number") : 1,
                  read_extent(rule.required_child("width"), "value", axis, defines)};
  for (Element const child : rule.children()) {
    std::string_view const tag = child.tag();
    if (tag == "offset") {
      slicing.offset = read_extent(child, "value", axis, defines);
    } else if (tag.starts_with("position") || tag.starts_with("rotation")) {
      child.warn("as in Geant4, it has no effect on a replica");
    } else if (tag != "direction" && tag != "width") {
      child.refuse();
    }
  }
  if (slicing.count < 1) element.fail("number must be 1 or more");
  if (slicing.width <= 0) rule.fail("the width must be above 0");
  return slicing;
}

Slicing read_division(Element element, Defines const& defines) {
  element.expect_attributes({"name", "axis", "number", "width", "offset", "unit"});
  auto const* const found = std::ranges::find(division_axes, element.required("axis"));
  if (found == division_axes.end()) {
    element.fail("axis=\"{}\" is not one of {}", element.required("axis"),
                 fmt::join(division_axes, ", "));
  }
  auto const axis = static_cast<Axis>(found - division_axes.begin());
  Slicing const slicing{element,
                        false,
                        axis,
                        defines.integer(element, "number"),
                        read_extent(element, "width", axis, defines),
                        read_extent(element, "offset", axis, defines)};
  if (slicing.count < 0 || slicing.width < 0 || (slicing.count == 0 && slicing.width == 0)) {
    element.fail("it needs a number or a width above 0, and neither may be negative");
  }
  return slicing;
}

}  // namespace shower::gdml
