#include "geometry/bvh_builder.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace shower {
namespace {

void sort_along(std::span<BvhItem> items, int axis) {
  std::sort(items.begin(), items.end(), [axis](BvhItem const& a, BvhItem const& b) {
    return std::pair(a.bounds.centre()[axis], a.placement) <
           std::pair(b.bounds.centre()[axis], b.placement);
  });
}

double half_area(Bounds const& bounds) {
  Vec3d const size = bounds.size();
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

/// Orders the items for the split of least surface area times count (MacDonald and Booth, 1990)
/// that leaves at most `most` on either side. Returns the number on the left.
std::size_t split(std::span<BvhItem> items, std::size_t most) {
  std::size_t const count = items.size();
  double best_cost = never;
  int best_axis = 0;
  std::size_t best_left = count / 2;
  std::vector<double> right_area(count);
  for (int axis = 0; axis < 3; ++axis) {
    sort_along(items, axis);
    Bounds right;
    for (std::size_t i = count; i-- > 0;) {
      right.include(items[i].bounds);
      right_area[i] = half_area(right);
    }
    Bounds left;
    for (std::size_t i = 1; i < count; ++i) {
      left.include(items[i - 1].bounds);
      double const cost =
          half_area(left) * static_cast<double>(i) + right_area[i] * static_cast<double>(count - i);
      if (cost < best_cost && std::max(i, count - i) <= most) {
        best_cost = cost;
        best_axis = axis;
        best_left = i;
      }
    }
  }
  sort_along(items, best_axis);
  return best_left;
}

BvhNode build_node(std::span<BvhItem> items, std::vector<BvhNode>& nodes, int levels_left) {
  Bounds bounds;
  for (BvhItem const& item : items) bounds.include(item.bounds);
  BvhNode node = rounded_outwards(bounds);
  node.link = bvh_leaf | items.front().placement;
  if (items.size() == 1) return node;

  std::size_t const left = split(items, std::size_t{1} << (levels_left - 1));
  node.link = static_cast<std::uint32_t>(nodes.size());
  nodes.resize(nodes.size() + 2);
  BvhNode const first = build_node(items.first(left), nodes, levels_left - 1);
  BvhNode const second = build_node(items.subspan(left), nodes, levels_left - 1);
  nodes[node.link] = first;
  nodes[node.link + 1] = second;
  return node;
}

}  // namespace

BvhNode rounded_outwards(Bounds const& bounds) {
  double const slack = bvh_slack * bounds.reach();
  Vec3d const margin{slack, slack, slack};
  return {vec3_cast<float>(bounds.low - margin), no_index, vec3_cast<float>(bounds.high + margin)};
}

std::uint32_t build_bvh(std::span<BvhItem> items, std::vector<BvhNode>& nodes) {
  EXPECT(!items.empty());
  constexpr int spare_levels = 6;
  int const balanced = static_cast<int>(std::bit_width(items.size()));
  return build_node(items, nodes, std::min(balanced + spare_levels, bvh_max_depth)).link;
}

}  // namespace shower
