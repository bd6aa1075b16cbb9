#include "io/gdml/values/defines.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>
#include <utility>
#include <vector>

#include "io/gdml/limits.hpp"
#include "io/gdml/values/evaluator.hpp"

namespace shower::gdml {
namespace {

bool is_reference(Element element) { return element.tag().ends_with("ref"); }

/// From mm to cm.
Vec3d checked_position(Element user, Vec3d position) {
  position = {position.x / geant4::cm, position.y / geant4::cm, position.z / geant4::cm};
  for (int axis = 0; axis < 3; ++axis) {
    if (math::abs(position[axis]) > max_length) {
      user.fail("{} is beyond the limit of {:g} cm", "xyz"[axis], max_length);
    }
  }
  return position;
}

}  // namespace

void Defines::read_section(Element section) {
  for_each_child(section, [&](Element element) { read(element); });
}

void Defines::read(Element element) {
  element.spend(Resource::definitions, 1);
  std::string_view const tag = element.tag();
  if (tag == "constant" || tag == "variable") {
    define(element, number(element, "value"));
  } else if (tag == "expression") {
    define(element, evaluate(element, element.text(), numbers_));
  } else if (tag == "quantity") {
    // Units come from the table first, because a file may give a constant the name of one.
    std::string_view const unit_name = element.attribute("unit").value_or("1");
    auto const known = std::ranges::find(known_units(), unit_name, &Unit::name);
    define(element, number(element, "value") * (known != known_units().end()
                                                    ? known->value
                                                    : evaluate(element, unit_name, numbers_)));
  } else if (tag == "position") {
    positions_[key(element, "name")] = vector(element, Dimension::length, {0, 0, 0});
  } else if (tag == "rotation") {
    rotations_[key(element, "name")] = rotation(element);
  } else if (tag == "scale") {
    scales_[key(element, "name")] = scale(element);
  } else if (tag == "matrix") {
    read_matrix(element);
  } else {
    element.refuse();
  }
}

std::string Defines::matrix_values(Element matrix) const {
  std::string const values(matrix.required("values"));
  if (!matrix.verbatim("values").value_or("").ends_with(' ')) return values;
  std::istringstream words(values);
  auto const size = std::distance(std::istream_iterator<std::string>(words), {});
  int const columns = integer(matrix, "coldim");
  return columns > 1 && (size + 1) % columns == 0 ? values + " 0" : values;
}

/// As in Geant4, each entry is a constant: `m_1_2`, or `m_1` in a single row or column.
void Defines::read_matrix(Element element) {
  // Most matrices are optical tables, whose faults do not matter to transport.
  try {
    std::string const matrix = key(element, "name");
    std::istringstream words(matrix_values(element));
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
  std::string const constant = key(element, "name");
  if (!std::isfinite(value)) element.fail("the value is not a finite number");
  if (numbers_.try_emplace(constant, value).first->second != value) {
    element.fail("this name is already defined, with another value");
  }
  auto const units = known_units();
  auto const hidden = std::ranges::find(units, constant, &Unit::name);
  if (hidden != units.end() && hidden->dimension != Dimension::symbol && hidden->value != value) {
    element.warn("from here on, expressions take this value in place of the unit of that name");
  }
  if (!is_identifier(constant)) {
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
  bool const has_start = !loop.attribute("from").value_or("").empty();
  double const first = integer(loop, has_start ? "from" : "for");
  double const last = integer(loop, "to");
  double const step = integer(loop, "step");
  if (!has_start && step > 0 && first > last) return;  // An earlier loop has used them up.
  if (step == 0 || (last - first) * step < 0) {
    loop.fail<LimitError>("the loop has no end: it goes from {} to {} in steps of {}", first, last,
                          step);
  }
  if (step < 0) return loop.warn("as in Geant4, a loop that counts down is never entered");

  double const passes = std::floor((last - first) / step) + 1;
  loop.spend_on_copies(passes - 1);
  double& looped = loop_values_[variable->first];
  bool const was_in_loop = std::exchange(in_loop_, true);
  try {
    for (int pass = 0; pass < passes; ++pass) {
      looped = counter = first + pass * step;
      for_each_child(loop, visit);
    }
  } catch (InputError const&) {
    in_loop_ = was_in_loop;  // The reading goes on after a faulty definition.
    throw;
  }
  in_loop_ = was_in_loop;
}

std::string Defines::name(Element element, std::string_view attribute) const {
  std::string_view const written = attribute == "name" || element.attribute(attribute)
                                       ? element.verbatim(attribute).value_or("")
                                       : element.required(attribute);
  return in_loop_ ? expand_indices(element, written, numbers_) : std::string(written);
}

std::string Defines::key(Element element, std::string_view attribute) const {
  return std::string(trim(name(element, attribute)));
}

template<class T>
T Defines::look_up(NameMap<T> const& table, Element reference, std::string_view kind,
                   std::string_view attribute) const {
  std::string const wanted = key(reference, attribute);
  auto const found = table.find(wanted);
  if (found == table.end()) reference.fail("no {} '{}' is defined before this line", kind, wanted);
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

double Defines::any_unit(Element element, Dimension dimension) {
  auto const units = known_units();
  auto const found = std::ranges::find(units, element.attribute("unit"), &Unit::name);
  if (found == units.end() || found->dimension == dimension) {
    return unit(element, "unit", dimension, 1);
  }
  element.warn("unit=\"{}\" is of another kind; as in Geant4, it multiplies by {:g}", found->name,
               found->value);
  return found->value;
}

double Defines::length(Element element, std::string_view attribute, double unit) const {
  double const value = number(element, attribute) * unit / geant4::cm;
  if (math::abs(value) > max_length) {
    element.fail("{} is beyond the limit of {:g} cm", attribute, max_length);
  }
  return value;
}

/// In Geant4's units.
Vec3d Defines::vector(Element element, Dimension dimension, Vec3d absent) const {
  element.expect_attributes({"name", "unit", "type", "x", "y", "z"});
  Vec3d const value = any_unit(element, dimension) * Vec3d{number(element, "x", absent.x),
                                                           number(element, "y", absent.y),
                                                           number(element, "z", absent.z)};
  if (!std::isfinite(max_component(abs(value)))) element.fail("it is not finite");
  return value;
}

Vec3d Defines::position(Element element, Vec3d before) const {
  return is_reference(element)
             ? named_position(element, "ref")
             : checked_position(element, vector(element, Dimension::length, geant4::cm * before));
}

Vec3d Defines::rotation(Element element, Vec3d before) const {
  if (is_reference(element)) return look_up(rotations_, element, "rotation");
  return vector(element, Dimension::angle, before);
}

Vec3d Defines::scale(Element element, Vec3d before) const {
  if (is_reference(element)) return look_up(scales_, element, "scale");
  return vector(element, Dimension::other, before);
}

Vec3d Defines::named_position(Element user, std::string_view attribute) const {
  return checked_position(user, look_up(positions_, user, "position", attribute));
}

double Defines::quantity(Element reference) const {
  return look_up(numbers_, reference, "quantity");
}

}  // namespace shower::gdml
