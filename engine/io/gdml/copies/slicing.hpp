#pragma once

#include "io/gdml/values/defines.hpp"

namespace shower::gdml {

enum class Axis { x, y, z, rho, phi };

/// How a `<replicavol>` or `<divisionvol>` cuts its mother, in cm or radians.
struct Slicing {
  Element source;
  bool is_replica = false;
  Axis axis = Axis::x;
  int count = 0;     ///< In a division, 0 for as many as fit.
  double width = 0;  ///< In a division, 0 for an equal share.
  double offset = 0;
};

Slicing read_replica(Element element, Defines const& defines);
Slicing read_division(Element element, Defines const& defines);

}  // namespace shower::gdml
