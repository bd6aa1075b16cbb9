#pragma once

#include <optional>
#include <span>
#include <vector>

#include "geometry/tree/bvh_builder.hpp"
#include "geometry/tree/bvh_grid.hpp"

namespace shower {

/// Fewer need no grid.
inline constexpr std::size_t fewest_grid_items = 5;

/// Appends the cells and the pruned trees of a grid over the tree of `items` at `root`. Gives none
/// if no grid tells them apart.
std::optional<BvhGrid> build_grid(std::span<BvhItem const> items, std::uint32_t root,
                                  std::vector<BvhNode>& nodes, std::vector<GridCell>& cells);

}  // namespace shower
