#pragma once

#include <cstdint>

#include "geometry/solids/solids.hpp"

/// A bounding volume hierarchy over the daughters of one volume, or the triangles of one mesh. Its
/// boxes are single precision, rounded outwards: they only choose which items to ask.
namespace shower {

inline constexpr std::uint32_t bvh_leaf = 0x80000000;
inline constexpr int bvh_max_depth = 32;
/// Covers the rounding of single-precision tests, relative to the size of the coordinates.
inline constexpr float bvh_slack = 0x1p-21F;

/// A lower bound on the distance from a point to a box, negative inside it.
class PointBound {
 public:
  HOST_DEVICE explicit PointBound(Vec3d point) {
    auto const rounded = vec3_cast<float>(point);
    float const slack = bvh_slack * max_component(abs(rounded));
    above_ = rounded + Vec3<float>{slack, slack, slack};
    below_ = rounded - Vec3<float>{slack, slack, slack};
  }

  /// From the point to the box's low corner, rounded down; to its high corner, rounded up.
  template<class Node>
  [[nodiscard]] HOST_DEVICE Vec3<float> to_low(Node const& node) const {
    return node.low - above_;
  }
  template<class Node>
  [[nodiscard]] HOST_DEVICE Vec3<float> to_high(Node const& node) const {
    return node.high - below_;
  }

  template<class Node>
  HOST_DEVICE float operator()(Node const& node) const {
    return math::max(max_component(to_low(node)), max_component(-to_high(node)));
  }

 private:
  Vec3<float> above_{};
  Vec3<float> below_{};
};

/// A lower bound on the distance along a ray to a box, infinite if the ray misses it.
class RayBound {
 public:
  HOST_DEVICE explicit RayBound(Ray const& ray) : origin_(ray.position) {
    auto const direction = vec3_cast<float>(ray.direction);
    inverse_ = {1 / direction.x, 1 / direction.y, 1 / direction.z};
  }

  template<class Node>
  HOST_DEVICE float operator()(Node const& node) const {
    Vec3<float> const low = origin_.to_low(node);
    Vec3<float> const high = origin_.to_high(node);
    float enter = 0;
    float exit = math::infinity<float>;
    for (int axis = 0; axis < 3; ++axis) {
      bool const backwards = inverse_[axis] < 0;
      enter = math::max((backwards ? high[axis] : low[axis]) * inverse_[axis], enter);
      exit = math::min((backwards ? low[axis] : high[axis]) * inverse_[axis], exit);
    }
    return enter <= exit ? enter : math::infinity<float>;
  }

 private:
  PointBound origin_;
  Vec3<float> inverse_{};
};

/// Calls `visit(item)`, nearest first, for each item whose `bound` is within `limit`.
/// `visit` returns the new limit, which must be finite or negative.
template<class Bound, class Visit>
HOST_DEVICE void search_bvh(BvhNode const* nodes, std::uint32_t link, Bound const& bound,
                            double limit, Visit visit) {
  struct Pending {
    std::uint32_t link;
    float bound;
  };
  Pending stack[bvh_max_depth];
  int size = 0;
  auto reach = static_cast<float>(limit);
  auto const pop = [&] {
    while (size > 0) {
      if (stack[--size].bound <= reach) return stack[size].link;
    }
    return no_index;
  };
  // Two loops, so that a GPU's lanes each find a leaf and then ask their solids together (Aila and
  // Laine, 2009). `no_index` looks like a leaf, and so ends the inner one.
  while (true) {
    while ((link & bvh_leaf) == 0) {
      Pending const left{nodes[link].link, bound(nodes[link])};
      Pending const right{nodes[link + 1].link, bound(nodes[link + 1])};
      bool const left_first = left.bound <= right.bound;
      Pending const nearer = left_first ? left : right;
      Pending const further = left_first ? right : left;
      if (further.bound <= reach) stack[size++] = further;
      link = nearer.bound <= reach ? nearer.link : pop();
    }
    if (link == no_index) return;
    reach = static_cast<float>(visit(link & ~bvh_leaf));
    link = pop();
  }
}

}  // namespace shower
