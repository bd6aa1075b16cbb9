#pragma once

#include "geometry/geometry.hpp"
#include "geometry/voxel_store.hpp"
#include "transport/masses/parts.hpp"

namespace shower {

/// Weighs a box by rays in all directions, for when it holds too much to be dissected.
class RayScales {
 public:
  /// Boxes are in the frame of the volume `root`, and nothing lies outside that.
  RayScales(model::Detector const& detector, Geometry const& geometry, std::uint32_t root,
            int threads);

  /// Fills `parts`, and returns the relative standard error of their total. It stops when that is
  /// within `goal`, or soon after the rays have made `most_steps`.
  double weigh(Bounds const& box, double goal, std::int64_t most_steps, MassParts& parts) const;

 private:
  /// Adds each stretch's density times its length, and returns the steps taken.
  std::int64_t follow(Ray const& ray, double length, MassParts& parts) const;

  model::Detector const& detector_;
  GeometryView view_;
  VoxelStore store_;
  VoxelView voxels_ = store_.view();
};

}  // namespace shower
