#pragma once

#include <cstddef>
#include <optional>

#include "geometry/model.hpp"
#include "geometry/tree/bounds.hpp"

namespace shower {

/// The size of a detector. The world counts as one physical volume, one touchable and one level.
struct Census {
  std::size_t logical_volumes = 0;
  std::size_t physical_volumes = 0;
  double touchables = 0;  ///< Real, because there may be more than 2^64.
  std::size_t depth = 0;
  std::size_t most_daughters = 0;
  std::size_t sensitive_volumes = 0;
  std::size_t solids = 0;
  std::size_t materials = 0;
  std::size_t navigator_bytes = 0;  ///< Of the arrays that transport reads.
  Bounds world;
  std::optional<Bounds> contents;  ///< Of the world's daughters, if it has any.
};

/// Throws `InputError` if the detector is past the navigator's limits.
Census take_census(model::Detector const& detector);

}  // namespace shower
