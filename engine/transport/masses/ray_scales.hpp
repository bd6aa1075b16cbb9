#pragma once

#include <functional>

#include "geometry/geometry.hpp"
#include "geometry/voxels/voxel_store.hpp"
#include "transport/masses/parts.hpp"

namespace shower {

/// Weighs a box by rays in all directions, for when it holds too much to be dissected.
class RayScales {
 public:
  /// Boxes are in the frame of the volume `root`, and nothing lies outside that.
  RayScales(model::Detector const& detector, Geometry const& geometry, std::uint32_t root,
            int threads);

  /// Fills `parts`, and returns the relative standard error of their total. It stops when that is
  /// within `goal`, soon after the rays have made `most_steps`, or at once when it is hurried.
  double weigh(Bounds const& box, double goal, std::int64_t most_steps,
               std::function<bool()> const& is_hurried, MassParts& parts) const;

 private:
  /// Adds each stretch's density times its length, and returns the steps taken.
  std::int64_t follow(Ray const& ray, double length, MassParts& parts) const;

  model::Detector const& detector_;
  GeometryView view_;
  VoxelStore store_;
  VoxelView voxels_ = store_.view();
  double densest_ = 0;
};

}  // namespace shower
