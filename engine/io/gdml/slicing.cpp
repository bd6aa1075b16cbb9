#include "io/gdml/slicing.hpp"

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
  if (axis == Axis::phi) return value * Defines::unit(element, "unit", Dimension::angle, 1);
  return defines.length(element, attribute, Defines::unit(element, "unit", Dimension::length, 1));
}

Element required_child(Element parent, std::string_view tag) {
  for (Element const child : parent.children()) {
    if (child.tag() == tag) return child;
  }
  parent.fail("it needs a <{}>", tag);
}

Axis read_direction(Element direction, Defines const& defines) {
  auto const is_chosen = [&](std::string_view name) {
    return defines.number(direction, name) == 1;
  };
  if (std::ranges::count_if(replica_axes, is_chosen) != 1) {
    direction.fail("exactly one of {} must be 1", fmt::join(replica_axes, ", "));
  }
  return static_cast<Axis>(std::ranges::find_if(replica_axes, is_chosen) - replica_axes.begin());
}

}  // namespace

Slicing read_replica(Element element, Defines const& defines) {
  Element const rule = required_child(element, "replicate_along_axis");
  Axis const axis = read_direction(required_child(rule, "direction"), defines);
  Slicing slicing{element, true, axis, defines.integer(element, "number"),
                  read_extent(required_child(rule, "width"), "value", axis, defines)};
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
