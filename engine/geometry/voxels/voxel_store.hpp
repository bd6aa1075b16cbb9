#pragma once

#include <vector>

#include "core/host_memory.hpp"
#include "geometry/model.hpp"
#include "geometry/voxels/voxels.hpp"

namespace shower {

/// Builds and owns the arrays of a detector's phantom, if it has one. Along an axis on which the
/// box is longer than the grid, a layer of the box's own material is added at each end.
class VoxelStore {
 public:
  explicit VoxelStore(model::Detector const& detector, int threads = 1);

  /// By label: the highest `VoxelContent::density` of its voxels, or 0 if it has none.
  [[nodiscard]] std::vector<float> const& densest() const { return densest_; }

  /// `place(vector)` gives the address at which transport will read that array.
  template<class Place = InHostMemory>
  [[nodiscard]] VoxelView view(Place&& place = {}) const {
    VoxelView view = shape_;
    if (!labels_.empty()) view.labels = place(labels_);
    if (!gaps_.empty()) view.gaps = place(gaps_);
    if (!densities_.empty()) view.densities = place(densities_);
    return view;
  }

 private:
  VoxelView shape_;
  std::vector<std::uint8_t> labels_;
  std::vector<float> densities_;
  std::vector<std::uint8_t> gaps_;
  std::vector<float> densest_;
};

}  // namespace shower
