#pragma once

#include <array>
#include <optional>
#include <vector>

#include "geometry/solids/solids.hpp"
#include "geometry/tree/bounds.hpp"

namespace shower {

/// Points of a solid that a few random rays find, the same in every run. Set-up tries them on the
/// solid's neighbours.
struct Probes {
  static constexpr std::size_t most_within = 32;

  std::array<std::optional<Vec3d>, face_count> beyond;  ///< Just outside each face.
  std::vector<Vec3d> within;                            ///< Most of them just under the surface.
};

Probes probe(SolidsView const& solids, Solid const& solid, Bounds const& bounds);

}  // namespace shower
