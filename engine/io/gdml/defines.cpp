#include "io/gdml/defines.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "io/gdml/limits.hpp"

namespace shower::gdml {
namespace {

template<class T>
T look_up(std::unordered_map<std::string_view, T> const& table, Element reference,
          std::string_view kind) {
  std::string_view const name = reference.required("ref");
  auto const found = table.find(name);
  if (found == table.end()) reference.fail("no {} '{}' is defined before this line", kind, name);
  return found->second;
}

bool is_reference(Element element) { return element.tag().ends_with("ref"); }

}  // namespace

void Defines::read(Element element) {
  std::string_view const tag = element.tag();
  if (tag == "constant" || tag == "variable") {
    define(element, evaluator_.evaluate(element, element.required("value")));
  } else if (tag == "expression") {
    define(element, evaluator_.evaluate(element, trim(element.text())));
  } else if (tag == "quantity") {
    // Units come from the table first, because a file may give a constant the name of one.
    std::string_view const name = element.attribute("unit").value_or("1");
    auto const known = std::ranges::find(known_units(), name, &Unit::name);
    define(element,
           evaluator_.evaluate(element, element.required("value")) *
               (known != known_units().end() ? known->value : evaluator_.evaluate(element, name)));
  } else if (tag == "position") {
    positions_[element.required("name")] = position(element);
  } else if (tag == "rotation") {
    rotations_[element.required("name")] = rotation(element);
  } else if (tag == "scale") {
    scales_[element.required("name")] = scale(element);
  } else if (tag != "matrix") {  // Optical tables do not affect transport; other uses are refused.
    element.refuse();
  }
}

void Defines::define(Element element, double value) {
  std::string_view const name = element.required("name");
  if (!std::isfinite(value)) element.fail("the value is not a finite number");
  if (numbers_.try_emplace(name, value).first->second != value) {
    element.fail("this name is already defined, with another value");
  }
  auto const units = known_units();
  auto const hidden = std::ranges::find(units, name, &Unit::name);
  if (hidden != units.end() && hidden->value != value) {
    element.warn("from here on, expressions take this value in place of the unit of that name");
  }
  evaluator_.define(element, std::string(name), value);
}

double Defines::number(Element element, std::string_view attribute, double absent) {
  auto const text = element.attribute(attribute);
  return text ? evaluator_.evaluate(element, *text) : absent;
}

double Defines::unit(Element element, std::string_view attribute, Dimension dimension,
                     double absent) {
  auto const name = element.attribute(attribute);
  if (!name) return absent;
  std::vector<std::string_view> choices;
  for (Unit const& known : known_units()) {
    if (known.dimension != dimension) continue;
    if (known.name == *name) return known.value;
    choices.push_back(known.name);
  }
  element.fail("{}=\"{}\" is not one of {}", attribute, *name, fmt::join(choices, ", "));
}

double Defines::length(Element element, std::string_view attribute, double unit) {
  double const value = number(element, attribute) * unit / geant4::cm;
  if (math::abs(value) > max_length) {
    element.fail("{} is beyond the limit of {:g} cm", attribute, max_length);
  }
  return value;
}

Vec3d Defines::position(Element element) {
  if (is_reference(element)) return look_up(positions_, element, "position");
  element.expect_attributes({"name", "unit", "type", "x", "y", "z"});
  double const size = unit(element, "unit", Dimension::length, 1);
  return {length(element, "x", size), length(element, "y", size), length(element, "z", size)};
}

Vec3d Defines::rotation(Element element) {
  if (is_reference(element)) return look_up(rotations_, element, "rotation");
  element.expect_attributes({"name", "unit", "type", "x", "y", "z"});
  return unit(element, "unit", Dimension::angle, 1) *
         Vec3d{number(element, "x"), number(element, "y"), number(element, "z")};
}

Vec3d Defines::scale(Element element) {
  if (is_reference(element)) return look_up(scales_, element, "scale");
  element.expect_attributes({"name", "x", "y", "z"});
  return {number(element, "x", 1), number(element, "y", 1), number(element, "z", 1)};
}

double Defines::quantity(Element reference) const {
  return look_up(numbers_, reference, "quantity");
}

}  // namespace shower::gdml
