#include "geometry/voxels/voxel_store.hpp"

#include <algorithm>
#include <span>

#include "core/parallel.hpp"

namespace shower {
namespace {

using Gaps = std::vector<std::uint8_t>;
constexpr std::uint8_t widest_gap = 255;

/// Calls `visit` with the index of the first voxel of each row along x.
void for_each_row(VoxelGrid const& grid, int threads, auto const& visit) {
  for_each_index(grid.counts.z, threads, [&](int z) {
    for (int y = 0; y < grid.counts.y; ++y) visit(grid.index({0, y, z}));
  });
}

/// Calls `visit(first, offset, count)` for the stretch of a row of voxels that have another `steps`
/// away along an axis, at `offset` from their own index.
void visit_shifted(VoxelGrid const& grid, std::size_t row, int axis, int steps, auto const& visit) {
  Vec3<int> const counts = grid.counts;
  if (axis == 0) return visit(row + std::max(-steps, 0), steps, counts.x - std::abs(steps));
  int const place = grid.voxel_at(row)[axis] + steps;
  if (place < 0 || place >= counts[axis]) return;
  visit(row, std::ptrdiff_t{steps} * counts.x * (axis == 2 ? counts.y : 1), counts.x);
}

/// Closes the gap of each voxel that has, next to it on this axis, other content or a closed gap.
/// After all three axes, those are closed that touch other content at a face, an edge or a corner.
void close_gaps(VoxelView const& voxels, int axis, int threads, Gaps& gaps) {
  Gaps const before = gaps;
  auto const close = [&](std::size_t first, std::ptrdiff_t offset, int count) {
    std::uint8_t* const own = gaps.data() + first;
    std::uint8_t const* const other = before.data() + first + offset;
    auto const compare = [=](auto const* values) {
      for (int i = 0; i < count; ++i) own[i] &= values[i] == values[i + offset] ? widest_gap : 0;
    };
    for (int i = 0; i < count; ++i) own[i] &= other[i];
    compare(voxels.labels + first);
    if (voxels.densities != nullptr) compare(voxels.densities + first);
  };
  for_each_row(voxels.grid, threads, [&](std::size_t row) {
    for (int const steps : {-1, 1}) visit_shifted(voxels.grid, row, axis, steps, close);
  });
}

/// One axis of the distance transform for the maximum norm, which is separable.
void spread_gaps(VoxelView const& voxels, int axis, int threads, Gaps& gaps) {
  VoxelGrid const& grid = voxels.grid;
  Gaps const before = gaps;
  for_each_row(grid, threads, [&](std::size_t row) {
    for (int steps = 1; steps < grid.counts[axis]; ++steps) {
      double const way = steps * (grid.size[axis] / voxels.gap_unit);
      std::uint8_t widest = 0;
      for (std::uint8_t const gap : std::span(gaps).subspan(row, grid.counts.x))
        widest = std::max(widest, gap);
      if (way >= widest) break;
      auto const narrow = [&](std::size_t first, std::ptrdiff_t offset, int count) {
        std::uint8_t* const own = gaps.data() + first;
        std::uint8_t const* const other = before.data() + first + offset;
        auto const least = static_cast<std::uint8_t>(way);
        for (int i = 0; i < count; ++i) own[i] = math::min(own[i], math::max(other[i], least));
      };
      for (int const sign : {-1, 1}) visit_shifted(grid, row, axis, sign * steps, narrow);
    }
  });
}

Gaps find_gaps(VoxelView const& voxels, int threads) {
  Gaps gaps(voxels.grid.count(), widest_gap);
  for (int axis = 0; axis < 3; ++axis) close_gaps(voxels, axis, threads, gaps);
  if (std::ranges::find(gaps, 0) == gaps.end()) return gaps;
  for (int axis = 0; axis < 3; ++axis) spread_gaps(voxels, axis, threads, gaps);
  return gaps;
}

}  // namespace

VoxelStore::VoxelStore(model::Detector const& detector, int threads) {
  if (!detector.phantom) return;
  model::Phantom const& phantom = *detector.phantom;
  model::Voxels const& voxels = *phantom.voxels;
  VoxelGrid const& given = voxels.grid;
  Vec3d const half =
      std::get<model::Box>(detector.solids[detector.volumes[phantom.volume].solid].shape).half;
  auto const layers = [&](int axis) {
    return half[axis] > -given.low[axis] * (1 + model::phantom_fit) ? 1 : 0;
  };
  Vec3<int> const margin{layers(0), layers(1), layers(2)};
  shape_ = {VoxelGrid::around({0, 0, 0}, given.counts + 2 * margin, given.size), half,
            static_cast<std::uint32_t>(phantom.volume)};

  labels_.assign(shape_.grid.count(), phantom.surrounding);
  if (!voxels.densities.empty()) densities_.assign(labels_.size(), 1);
  densest_.resize(phantom.materials.size());
  if (labels_.size() > given.count()) densest_[phantom.surrounding] = 1;
  for (std::size_t row = 0; row < given.count(); row += given.counts.x) {
    std::size_t to = shape_.grid.index(given.voxel_at(row) + margin);
    for (std::size_t from = row; from < row + given.counts.x; ++from, ++to) {
      std::uint8_t const label = labels_[to] = voxels.labels[from];
      float density = 1;
      if (!densities_.empty()) {
        density = densities_[to] =
            static_cast<float>(phantom.density(from) / phantom.materials[label].density);
      }
      densest_[label] = math::max(densest_[label], density);
    }
  }
  // The unit is the voxels' shortest side, unless that would let the gaps end short of the middle.
  shape_.gap_unit = math::max(-max_component(-given.size), -max_component(-half) / widest_gap);
  gaps_ = find_gaps(view(), threads);
}

}  // namespace shower
