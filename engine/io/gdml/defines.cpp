#include "io/gdml/defines.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>
#include <vector>

#include "io/gdml/evaluator.hpp"
#include "io/gdml/limits.hpp"

namespace shower::gdml {
namespace {

bool is_reference(Element element) { return element.tag().ends_with("ref"); }

}  // namespace

void Defines::read_section(Element section) {
  for_each_child(section, [&](Element element) { read(element); });
}

void Defines::read(Element element) {
  element.spend(Resource::definitions, 1);
  std::string_view const tag = element.tag();
  if (tag == "constant" || tag == "variable") {
    define(element, evaluate(element, element.required("value"), numbers_));
  } else if (tag == "expression") {
    define(element, evaluate(element, element.text(), numbers_));
  } else if (tag == "quantity") {
    // Units come from the table first, because a file may give a constant the name of one.
    std::string_view const unit_name = element.attribute("unit").value_or("1");
    auto const known = std::ranges::find(known_units(), unit_name, &Unit::name);
    define(element, evaluate(element, element.required("value"), numbers_) *
                        (known != known_units().end() ? known->value
                                                      : evaluate(element, unit_name, numbers_)));
  } else if (tag == "position") {
    positions_[name(element, "name")] = position(element);
  } else if (tag == "rotation") {
    rotations_[name(element, "name")] = rotation(element);
  } else if (tag == "scale") {
    scales_[name(element, "name")] = scale(element);
  } else if (tag == "matrix") {
    read_matrix(element);
  } else {
    element.refuse();
  }
}

/// As in Geant4, each entry is a constant: `m_1_2`, or `m_1` in a single row or column.
void Defines::read_matrix(Element element) {
  // Most matrices are optical tables, whose faults do not matter to transport.
  try {
    std::string const matrix = name(element, "name");
    std::istringstream words{std::string(element.required("values"))};
    std::vector<double> entries;
    for (std::string word; words >> word;) {
      element.spend(Resource::definitions, 1);
      element.spend(Resource::bytes, static_cast<double>(matrix.size()));
      entries.push_back(evaluate(element, word, numbers_));
    }
    auto const size = std::ssize(entries);
    int const columns = integer(element, "coldim");
    if (columns < 1 || size % columns != 0) {
      element.fail("its {} values do not fill rows of coldim={}", size, columns);
    }
    for (int i = 0; i < size; ++i) {
      numbers_.try_emplace(columns == 1 || columns == size
                               ? fmt::format("{}_{}", matrix, i)
                               : fmt::format("{}_{}_{}", matrix, i / columns, i % columns),
                           entries[i]);
    }
  } catch (LimitError const&) {
    throw;
  } catch (InputError const& error) {
    element.spend(Resource::faults, 1);
    element.document().budget.warn(fmt::format("{}; the matrix is ignored", error.what()));
  }
}

void Defines::define(Element element, double value) {
  std::string const key = name(element, "name");
  if (!std::isfinite(value)) element.fail("the value is not a finite number");
  if (numbers_.try_emplace(key, value).first->second != value) {
    element.fail("this name is already defined, with another value");
  }
  auto const units = known_units();
  auto const hidden = std::ranges::find(units, key, &Unit::name);
  if (hidden != units.end() && hidden->value != value) {
    element.warn("from here on, expressions take this value in place of the unit of that name");
  }
  if (!is_identifier(key)) {
    element.warn("expressions cannot use this name: write letters, digits and '_'");
  }
}

void Defines::for_each_child(Element parent, std::function<void(Element)> const& visit) {
  for (Element const child : parent.children()) {
    if (child.tag() == "loop") {
      unroll(child, visit);
    } else {
      visit(child);
    }
  }
}

void Defines::unroll(Element loop, std::function<void(Element)> const& visit) {
  auto const variable = numbers_.find(loop.required("for"));
  if (variable == numbers_.end()) {
    loop.fail("no <variable> '{}' is defined before this line", loop.required("for"));
  }
  double& counter = variable->second;
  double const first = integer(loop, loop.attribute("from") ? "from" : "for");
  double const last = whole_number(loop, "to", evaluate(loop, loop.required("to"), numbers_));
  double const step = integer(loop, "step");
  if (step == 0 || (last - first) * step < 0) {
    loop.fail<LimitError>("the loop has no end: it goes from {} to {} in steps of {}", first, last,
                          step);
  }
  if (step < 0) return loop.warn("as in Geant4, a loop that counts down is never entered");

  double const passes = std::floor((last - first) / step) + 1;
  loop.spend_on_copies(passes - 1);
  bool const was_in_loop = std::exchange(in_loop_, true);
  try {
    for (int pass = 0; pass < passes; ++pass) {
      counter = first + pass * step;
      for_each_child(loop, visit);
    }
  } catch (InputError const&) {
    in_loop_ = was_in_loop;  // The reading goes on after a faulty definition.
    throw;
  }
  in_loop_ = was_in_loop;
}

std::string Defines::name(Element element, std::string_view attribute) const {
  std::string_view const written = element.required(attribute);
  return in_loop_ ? expand_indices(element, written, numbers_) : std::string(written);
}

template<class T>
T Defines::look_up(NameMap<T> const& table, Element reference, std::string_view kind,
                   std::string_view attribute) const {
  std::string const key = name(reference, attribute);
  auto const found = table.find(key);
  if (found == table.end()) reference.fail("no {} '{}' is defined before this line", kind, key);
  return found->second;
}

double Defines::number(Element element, std::string_view attribute, double absent) const {
  auto const text = element.attribute(attribute);
  return text ? evaluate(element, *text, numbers_) : absent;
}

int Defines::integer(Element element, std::string_view attribute) const {
  return whole_number(element, attribute, number(element, attribute));
}

double Defines::unit(Element element, std::string_view attribute, Dimension dimension,
                     double absent) {
  auto const written = element.attribute(attribute);
  if (!written) return absent;
  auto const units = known_units();
  auto const found = std::ranges::find(units, *written, &Unit::name);
  if (found != units.end() && found->dimension == dimension) return found->value;
  std::vector<std::string_view> choices;
  for (Unit const& known : units) {
    if (known.dimension == dimension) choices.push_back(known.name);
  }
  element.fail("{}=\"{}\" is not one of {}", attribute, *written, fmt::join(choices, ", "));
}

double Defines::length(Element element, std::string_view attribute, double unit) const {
  double const value = number(element, attribute) * unit / geant4::cm;
  if (math::abs(value) > max_length) {
    element.fail("{} is beyond the limit of {:g} cm", attribute, max_length);
  }
  return value;
}

Vec3d Defines::position(Element element) const {
  if (is_reference(element)) return look_up(positions_, element, "position");
  element.expect_attributes({"name", "unit", "type", "x", "y", "z"});
  double const size = unit(element, "unit", Dimension::length, 1);
  return {length(element, "x", size), length(element, "y", size), length(element, "z", size)};
}

Vec3d Defines::rotation(Element element) const {
  if (is_reference(element)) return look_up(rotations_, element, "rotation");
  element.expect_attributes({"name", "unit", "type", "x", "y", "z"});
  return unit(element, "unit", Dimension::angle, 1) *
         Vec3d{number(element, "x"), number(element, "y"), number(element, "z")};
}

Vec3d Defines::scale(Element element) const {
  if (is_reference(element)) return look_up(scales_, element, "scale");
  element.expect_attributes({"name", "x", "y", "z"});
  return {number(element, "x", 1), number(element, "y", 1), number(element, "z", 1)};
}

Vec3d Defines::named_position(Element user, std::string_view attribute) const {
  return look_up(positions_, user, "position", attribute);
}

double Defines::quantity(Element reference) const {
  return look_up(numbers_, reference, "quantity");
}

}  // namespace shower::gdml
