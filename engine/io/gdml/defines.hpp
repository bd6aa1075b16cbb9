#pragma once

#include <string_view>
#include <unordered_map>

#include "core/vec3.hpp"
#include "io/gdml/evaluator.hpp"
#include "io/gdml/units.hpp"
#include "io/gdml/xml.hpp"

namespace shower::gdml {

/// The `<define>` sections, and the numbers of every element, which depend on them.
class Defines {
 public:
  void read(Element element);

  /// An attribute's value. As in Geant4, one that is absent is 0.
  double number(Element element, std::string_view attribute, double absent = 0);

  /// The value of the unit that an attribute names, in Geant4's units.
  static double unit(Element element, std::string_view attribute, Dimension dimension,
                     double absent);

  /// An attribute in cm, where `unit` is its unit in mm.
  double length(Element element, std::string_view attribute, double unit);

  // Each takes the element itself, or one that refers to it, such as `<positionref>`.
  Vec3d position(Element element);  ///< cm.
  Vec3d rotation(Element element);  ///< Radians about x, y and z.
  Vec3d scale(Element element);

  /// The `<quantity>` or constant that an element such as `<Dref>` names, in Geant4's units.
  [[nodiscard]] double quantity(Element reference) const;

 private:
  void define(Element element, double value);

  Evaluator evaluator_;
  std::unordered_map<std::string_view, double> numbers_;
  std::unordered_map<std::string_view, Vec3d> positions_;
  std::unordered_map<std::string_view, Vec3d> rotations_;
  std::unordered_map<std::string_view, Vec3d> scales_;
};

}  // namespace shower::gdml
