#include "geometry/tree/bvh_grid_builder.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace shower {
namespace {

constexpr double cells_per_item = 16;
constexpr double most_cells = 1 << 16;

using Counts = std::array<int, 3>;

/// How many items' boxes reach into a cell, on average.
double crowding(std::span<BvhItem const> items, Vec3d size, Counts const& counts) {
  double sum = 0;
  for (BvhItem const& item : items) {
    double share = 1;
    for (int axis = 0; axis < 3; ++axis) {
      share *= math::min(item.bounds.size()[axis] / size[axis] + 1.0 / counts[axis], 1.0);
    }
    sum += share;
  }
  return sum;
}

/// Halves the cells again and again, each time along the axis where that helps most.
Counts choose_counts(std::span<BvhItem const> items, Vec3d size) {
  auto const count = static_cast<double>(items.size());
  Counts counts = {1, 1, 1};
  for (int cells = 2; cells <= std::min(cells_per_item * count, most_cells); cells *= 2) {
    Counts best = counts;
    double least = never;
    for (int axis = 0; axis < 3; ++axis) {
      Counts trial = counts;
      trial[axis] *= 2;
      double const crowd = crowding(items, size, trial);
      if (crowd < least) std::tie(best, least) = std::pair(trial, crowd);
    }
    // Each item that reaches into a cell costs a node, so large ones call a halt.
    if (least * cells > 4 * cells_per_item * count) break;
    counts = best;
  }
  return counts;
}

/// Makes the trees of what lies in a box. They share their nodes where they can.
class Pruner {
 public:
  explicit Pruner(std::vector<BvhNode>& nodes) : nodes_(nodes) {}

  /// What takes the place of `node`. Its link is `no_index` if nothing is left.
  BvhNode prune(BvhNode node, Bounds const& box) {
    if (max_component(vec3_cast<double>(node.low) - box.high) > 0 ||
        max_component(box.low - vec3_cast<double>(node.high)) > 0) {
      return {{}, no_index, {}};
    }
    if ((node.link & bvh_leaf) != 0) return node;
    BvhNode const left = prune(nodes_[node.link], box);
    BvhNode const right = prune(nodes_[node.link + 1], box);
    if (left.link == no_index) return right;
    if (right.link == no_index) return left;
    if (left.link == nodes_[node.link].link && right.link == nodes_[node.link + 1].link)
      return node;
    auto const [pair, added] = pairs_.emplace(std::uint64_t{left.link} << 32 | right.link,
                                              static_cast<std::uint32_t>(nodes_.size()));
    if (added) nodes_.insert(nodes_.end(), {left, right});
    Bounds both{vec3_cast<double>(left.low), vec3_cast<double>(left.high)};
    both.include({vec3_cast<double>(right.low), vec3_cast<double>(right.high)});
    return {vec3_cast<float>(both.low), pair->second, vec3_cast<float>(both.high)};
  }

 private:
  std::vector<BvhNode>& nodes_;
  std::unordered_map<std::uint64_t, std::uint32_t> pairs_;  ///< By the links of their two nodes.
};

Bounds cell_bounds(BvhGrid const& grid, Vec3<int> cell, double padding) {
  std::array<double, 3> low{};
  std::array<double, 3> high{};
  for (int axis = 0; axis < 3; ++axis) {
    auto const plane = [&](int index) {
      return grid.low[axis] + index / static_cast<double>(grid.per_length[axis]);
    };
    low[axis] = cell[axis] == 0 ? -never : plane(cell[axis]) - padding;
    high[axis] = cell[axis] + 1 == grid.counts[axis] ? never : plane(cell[axis] + 1) + padding;
  }
  return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

}  // namespace

std::optional<BvhGrid> build_grid(std::span<BvhItem const> items, std::uint32_t root,
                                  std::vector<BvhNode>& nodes, std::vector<GridCell>& cells) {
  Bounds all;
  for (BvhItem const& item : items) all.include(item.bounds);
  BvhNode whole = rounded_outwards(all);
  whole.link = root;
  Vec3d const size = vec3_cast<double>(whole.high - whole.low);
  auto const [nx, ny, nz] = choose_counts(items, size);
  if (nx * ny * nz == 1) return std::nullopt;

  Vec3d const per_length{nx / size.x, ny / size.y, nz / size.z};
  double const margin =
      1 / max_component(Vec3d{nx > 1 ? per_length.x : 0, ny > 1 ? per_length.y : 0,
                              nz > 1 ? per_length.z : 0});
  BvhGrid const grid{whole.low,
                     static_cast<float>(margin),
                     vec3_cast<float>(per_length),
                     static_cast<std::uint32_t>(cells.size()),
                     {nx, ny, nz},
                     root};
  // For the rounding of `BvhGrid::cell` and of the margin.
  double const slack = 4 * bvh_slack * all.reach();
  Pruner pruner(nodes);
  for (int index = 0; index < nx * ny * nz; ++index) {
    Vec3<int> const cell{index % nx, index / nx % ny, index / (nx * ny)};
    BvhNode const near = pruner.prune(whole, cell_bounds(grid, cell, margin + slack));
    cells.push_back({pruner.prune(near, cell_bounds(grid, cell, slack)).link, near.link});
  }
  return grid;
}

}  // namespace shower
