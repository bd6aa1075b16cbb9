#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/tree/bounds.hpp"
#include "geometry/tree/bvh.hpp"

namespace shower {

struct BvhItem {
  Bounds bounds;
  std::uint32_t placement = 0;  ///< Or whatever else a leaf stands for.
};

/// A node, not yet linked, whose box allows for the rounding of single-precision tests.
BvhNode rounded_outwards(Bounds const& bounds);

/// Appends a tree over one or more `items`, and returns its root link. The tree is at most
/// `bvh_max_depth` deep and is the same with every standard library.
std::uint32_t build_bvh(std::span<BvhItem const> items, std::vector<BvhNode>& nodes);

}  // namespace shower
