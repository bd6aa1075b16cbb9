#pragma once

#include "backend/cuda/queues.cuh"

/// A queue sorted by volume, and cut into tiles of one volume each. A warp takes a tile at a time,
/// so its lanes navigate among the same solids. A volume in which a step is slow gets narrow tiles,
/// which go first: the kernel then need not wait for them at its end.
namespace shower::cuda {

/// Some of `Tiles::order`.
struct alignas(8) Tile {
  std::uint32_t first;
  std::uint32_t count;
};

/// The tracks that wait for one action in one volume.
struct Bin {
  std::uint32_t arrivals;  ///< While they are being counted; else 0.
  std::uint32_t count;
  std::uint32_t first;       ///< In `Tiles::order`.
  std::uint32_t first_tile;  ///< Among those of its rank, and then among all.
  std::uint32_t width;       ///< Of this round's tiles.
  std::uint32_t halvings;    ///< Of its tiles' width, from a warp's.
  std::uint32_t rank;        ///< 0 for the slowest.
  /// The first steps of its tiles since `halvings` and `rank` were set, and their time.
  std::uint32_t steps;
  float cycles;
};

struct TileCounts {
  std::uint32_t tracks;
  std::uint32_t tiles;
};

struct Tiles {
  std::uint32_t* order = nullptr;  ///< Places in the queue.
  Tile* tiles = nullptr;
  TileCounts* counts = nullptr;
  Bin* bins = nullptr;  ///< Volumes share them if there are too many.
  std::uint32_t bin_count = 0;

  [[nodiscard]] __device__ std::uint32_t bin_of(GeometryView const& geometry,
                                                std::uint32_t placement) const {
    return geometry.placements[placement].volume % bin_count;
  }

  __device__ void record_step(std::uint32_t bin, std::uint32_t cycles) const {
    atomicAdd(&bins[bin].steps, 1);
    atomicAdd(&bins[bin].cycles, static_cast<float>(cycles));
  }
};

}  // namespace shower::cuda
