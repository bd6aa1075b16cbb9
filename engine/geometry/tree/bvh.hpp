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
  HOST_DEVICE explicit PointBound(Vec3d point) : PointBound(vec3_cast<float>(point)) {}
  HOST_DEVICE explicit PointBound(Vec3<float> rounded) {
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
  HOST_DEVICE explicit RayBound(Ray const& ray)
      : RayBound(vec3_cast<float>(ray.position), vec3_cast<float>(ray.direction),
                 static_cast<float>(ray.direction.x)) {}

  /// The path may bend in x, where its rate lies between `rates.x` and `fastest`. If the two
  /// differ, the second is positive.
  HOST_DEVICE RayBound(Vec3<float> origin, Vec3<float> rates, float fastest)
      : origin_(origin),
        inverse_{1 / rates.x, 1 / rates.y, 1 / rates.z},
        inverse_fastest_(1 / fastest) {}

  template<class Node>
  HOST_DEVICE float operator()(Node const& node) const {
    Vec3<float> const low = origin_.to_low(node);
    Vec3<float> const high = origin_.to_high(node);
    float enter = 0;
    float exit = math::infinity<float>;
    for (int axis = 0; axis < 3; ++axis) {
      float const inverse_to_low = axis == 0 ? inverse_fastest_ : inverse_[axis];
      float const at_low = low[axis] * inverse_to_low;
      float const at_high = high[axis] * inverse_[axis];
      bool const backwards = inverse_[axis] < 0;
      float const last = backwards ? at_low : at_high;
      enter = math::max(backwards ? at_high : at_low, enter);
      if (backwards && !(inverse_to_low < 0)) {
        enter = math::max(last, enter);
      } else {
        exit = math::min(last, exit);
      }
    }
    return enter <= exit ? enter : math::infinity<float>;
  }

 private:
  PointBound origin_;
  Vec3<float> inverse_;
  float inverse_fastest_;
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
