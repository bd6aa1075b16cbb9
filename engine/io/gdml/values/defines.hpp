#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/vec3.hpp"
#include "io/gdml/name_map.hpp"
#include "io/gdml/text/xml.hpp"
#include "io/gdml/values/units.hpp"

namespace shower::gdml {

/// The `<define>` sections of one file, and what depends on them: numbers, loops and names.
class Defines {
 public:
  /// Reads a `<define>`.
  void read_section(Element section);
  /// Reads one of its children.
  void read(Element element);

  /// Visits the children of an element, with each `<loop>` among them unrolled.
  void for_each_child(Element parent, std::function<void(Element)> const& visit);

  /// An attribute that gives or refers to a name. As in Geant4, brackets in it are indices only
  /// inside a loop, spaces around it are kept, and a definition need not have one.
  [[nodiscard]] std::string name(Element element, std::string_view attribute) const;

  /// An attribute's value. As in Geant4, one that is absent is 0.
  [[nodiscard]] double number(Element element, std::string_view attribute, double absent = 0) const;
  [[nodiscard]] int integer(Element element, std::string_view attribute) const;

  /// The value of the unit that an attribute names, in Geant4's units.
  static double unit(Element element, std::string_view attribute, Dimension dimension,
                     double absent);

  /// The same, where Geant4 takes a unit of any dimension.
  static double any_unit(Element element, Dimension dimension);

  /// An attribute in cm, where `unit` is its unit in mm.
  [[nodiscard]] double length(Element element, std::string_view attribute, double unit) const;

  // Each takes the element itself, or one that refers to it, such as `<positionref>`.
  // As in Geant4, what an element omits stays as it was `before`, though times the new unit.
  [[nodiscard]] Vec3d position(Element element, Vec3d before = {0, 0, 0}) const;  ///< cm.
  /// Radians about x, y and z.
  [[nodiscard]] Vec3d rotation(Element element, Vec3d before = {0, 0, 0}) const;
  [[nodiscard]] Vec3d scale(Element element, Vec3d before = {1, 1, 1}) const;
  /// A matrix's `values`. In Geant4 a space at their end stands for a last entry of 0.
  [[nodiscard]] std::string matrix_values(Element matrix) const;

  /// The position that an attribute names, in cm.
  [[nodiscard]] Vec3d named_position(Element user, std::string_view attribute) const;

  /// The `<quantity>` or constant that an element such as `<Dref>` names, in Geant4's units.
  [[nodiscard]] double quantity(Element reference) const;

  /// The value of a variable, if a loop has set it.
  [[nodiscard]] std::optional<double> loop_value(std::string_view variable) const {
    return find_in(loop_values_, variable);
  }

 private:
  void read_matrix(Element element);
  void define(Element element, double value);
  void unroll(Element loop, std::function<void(Element)> const& visit);

  [[nodiscard]] std::string key(Element element, std::string_view attribute) const;
  [[nodiscard]] Vec3d vector(Element element, Dimension dimension, Vec3d absent) const;

  template<class T>
  T look_up(NameMap<T> const& table, Element reference, std::string_view kind,
            std::string_view attribute = "ref") const;

  NameMap<double> numbers_;
  NameMap<double> loop_values_;
  NameMap<Vec3d> positions_;
  NameMap<Vec3d> rotations_;
  NameMap<Vec3d> scales_;
  bool in_loop_ = false;
};

}  // namespace shower::gdml
