#pragma once

#include "geometry/dissection/formula.hpp"
#include "geometry/geometry.hpp"

namespace shower::dissection {

/// Appends one term for a solid of the detector. It need only hold within `box`.
void add_solid(model::Detector const& detector, Geometry const& geometry, std::size_t solid,
               Frame const& frame, Bounds const& box, Formula& formula);

/// For `search_bvh`: 0 for the nodes that meet a box, and positive for the rest.
struct BoxBound {
  Bounds box;

  float operator()(BvhNode const& node) const {
    return meets({vec3_cast<double>(node.low), vec3_cast<double>(node.high)}) ? 0 : 1;
  }

  [[nodiscard]] bool meets(Bounds const& other) const {
    return max_component(other.low - box.high) <= 0 && max_component(box.low - other.high) <= 0;
  }
};

}  // namespace shower::dissection
