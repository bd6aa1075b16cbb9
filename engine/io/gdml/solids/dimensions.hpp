#pragma once

#include <cmath>
#include <optional>
#include <string_view>
#include <utility>

#include "geometry/model.hpp"
#include "io/gdml/solids/angles.hpp"
#include "io/gdml/values/defines.hpp"

namespace shower::gdml {

/// The thickness of a surface in Geant4, in cm.
inline constexpr double surface_tolerance = 1e-10;
/// Of a scale factor, and of its inverse.
inline constexpr double max_scale = 1e9;

/// A solid's attributes, in cm and radians.
class Dimensions {
 public:
  Dimensions(Element solid, Defines& defines)
      : element(solid),
        defines_(defines),
        unit_(Defines::unit(solid, "lunit", Dimension::length, 1)) {}

  /// Those of a child such as `<zplane>`, which has the solid's units.
  [[nodiscard]] Dimensions of(Element child) const {
    Dimensions dimensions = *this;
    dimensions.element = child;
    return dimensions;
  }

  [[nodiscard]] double coordinate(std::string_view name) const {
    return defines_.length(element, name, unit_);
  }

  /// Of a plane that cuts the solid. Files put one at any distance, to say that it cuts nothing.
  [[nodiscard]] double cut(std::string_view name) const {
    return number(name) * unit_ / geant4::cm;
  }

  [[nodiscard]] double number(std::string_view name, double absent = 0) const {
    return defines_.number(element, name, absent);
  }

  /// The position that an attribute names. As in Geant4, the element's `lunit` multiplies it.
  [[nodiscard]] Vec3d vertex(std::string_view name) const {
    return Defines::unit(element, "lunit", Dimension::length, 1) *
           defines_.named_position(element, name);
  }

  [[nodiscard]] double size(std::string_view name) const {
    double const value = coordinate(name);
    if (value < 0) element.fail("{} must not be negative", name);
    return value;
  }

  [[nodiscard]] double positive(std::string_view name) const {
    double const value = coordinate(name);
    if (value <= 0) element.fail("{} must be above 0", name);
    return value;
  }

  /// The inner and the outer radius, which may be equal.
  [[nodiscard]] std::pair<double, double> radii(std::string_view inner,
                                                std::string_view outer) const {
    std::pair const values{size(inner), size(outer)};
    if (values.first > values.second) element.fail("{} must not exceed {}", inner, outer);
    return values;
  }

  /// rmin and rmax, which may not be equal.
  [[nodiscard]] std::pair<double, double> shell_radii() const {
    auto const values = radii("rmin", "rmax");
    if (values.first == values.second) element.fail("rmax must be above rmin");
    return values;
  }

  [[nodiscard]] double angle(std::string_view name) const {
    return defines_.number(element, name) * Defines::unit(element, "aunit", Dimension::angle, 1);
  }

  [[nodiscard]] double slope(std::string_view name) const {
    double const value = tan(angle(name));
    if (!std::isfinite(value)) element.fail("{} must not be a right angle", name);
    return value;
  }

  [[nodiscard]] std::optional<model::Wedge> wedge() const {
    if (to_turns(angle("deltaphi")) <= 0) element.fail("deltaphi must be above 0");
    return wedge_or_full_turn();
  }

  /// Geant4 takes a polycone or polyhedra of no width, unlike a tube, as a full turn.
  [[nodiscard]] std::optional<model::Wedge> wedge_or_full_turn() const {
    double const width = to_turns(angle("deltaphi"));
    if (width <= 0 || width >= 1 - turn_tolerance) return std::nullopt;
    return model::Wedge{start_angle(), 2 * pi<> * width};
  }

  [[nodiscard]] double start_angle() const { return azimuth(angle("startphi")); }

  Element element;

 private:
  Defines& defines_;
  double unit_;
};

}  // namespace shower::gdml
