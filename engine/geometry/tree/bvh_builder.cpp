#include "geometry/tree/bvh_builder.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace shower {
namespace {

double half_area(Bounds const& bounds) {
  Vec3d const size = bounds.size();
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

/// Sorts the items once along each axis. A node's items are the same range of all three orders.
class TreeBuilder {
 public:
  TreeBuilder(std::span<BvhItem const> items, std::vector<BvhNode>& nodes)
      : items_(items), nodes_(nodes), right_areas_(items.size()), goes_left_(items.size()) {
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<std::uint32_t>& order = orders_[axis];
      order.resize(items.size());
      std::iota(order.begin(), order.end(), 0);
      std::ranges::sort(order, {}, [items, axis](std::uint32_t index) {
        return std::pair(items[index].bounds.centre()[axis], items[index].placement);
      });
    }
  }

  BvhNode build(std::size_t first, std::size_t count, int levels_left) {
    Bounds bounds;
    for (std::uint32_t const index : part(0, first, count)) bounds.include(items_[index].bounds);
    BvhNode node = rounded_outwards(bounds);
    node.link = bvh_leaf | items_[orders_[0][first]].placement;
    if (count == 1) return node;

    Split const split = best_split(first, count, std::size_t{1} << (levels_left - 1));
    partition(first, count, split);
    node.link = static_cast<std::uint32_t>(nodes_.size());
    nodes_.resize(nodes_.size() + 2);
    BvhNode const left = build(first, split.left, levels_left - 1);
    BvhNode const right = build(first + split.left, count - split.left, levels_left - 1);
    nodes_[node.link] = left;
    nodes_[node.link + 1] = right;
    return node;
  }

 private:
  struct Split {
    int axis;
    std::size_t left;  ///< How many items.
  };

  std::span<std::uint32_t> part(int axis, std::size_t first, std::size_t count) {
    return std::span(orders_[axis]).subspan(first, count);
  }

  /// The split of least surface area times count (MacDonald and Booth, 1990) that leaves at most
  /// `most` on either side.
  Split best_split(std::size_t first, std::size_t count, std::size_t most) {
    double best_cost = never;
    Split best{0, count / 2};
    for (int axis = 0; axis < 3; ++axis) {
      std::span const order = part(axis, first, count);
      Bounds right;
      for (std::size_t i = count; i-- > 0;) {
        right.include(items_[order[i]].bounds);
        right_areas_[i] = half_area(right);
      }
      Bounds left;
      for (std::size_t i = 1; i < count; ++i) {
        left.include(items_[order[i - 1]].bounds);
        double const cost = half_area(left) * static_cast<double>(i) +
                            right_areas_[i] * static_cast<double>(count - i);
        if (cost < best_cost && std::max(i, count - i) <= most) {
          best_cost = cost;
          best = {axis, i};
        }
      }
    }
    return best;
  }

  void partition(std::size_t first, std::size_t count, Split split) {
    std::span const chosen = part(split.axis, first, count);
    for (std::size_t i = 0; i < count; ++i) goes_left_[chosen[i]] = i < split.left;
    for (int const shift : {1, 2}) {
      std::span const order = part((split.axis + shift) % 3, first, count);
      std::stable_partition(order.begin(), order.end(),
                            [this](std::uint32_t index) -> bool { return goes_left_[index]; });
    }
  }

  std::span<BvhItem const> items_;
  std::vector<BvhNode>& nodes_;
  std::array<std::vector<std::uint32_t>, 3> orders_;
  std::vector<double> right_areas_;
  std::vector<bool> goes_left_;
};

}  // namespace

BvhNode rounded_outwards(Bounds const& bounds) {
  double const slack = bvh_slack * bounds.reach();
  Vec3d const margin{slack, slack, slack};
  return {vec3_cast<float>(bounds.low - margin), no_index, vec3_cast<float>(bounds.high + margin)};
}

std::uint32_t build_bvh(std::span<BvhItem const> items, std::vector<BvhNode>& nodes) {
  EXPECT(!items.empty());
  constexpr int spare_levels = 6;
  int const balanced = static_cast<int>(std::bit_width(items.size()));
  int const levels = std::min(balanced + spare_levels, bvh_max_depth);
  return TreeBuilder(items, nodes).build(0, items.size(), levels).link;
}

}  // namespace shower
