#pragma once

#include <algorithm>

#include "backend/cuda/runtime.cuh"
#include "backend/cuda/workspace.cuh"
#include "backend/gpu.hpp"

/// A counting sort in three kernels, which makes a queue's `Tiles`.
namespace shower::cuda {

/// A track's bin, and how many reached that before it.
struct alignas(8) Ticket {
  std::uint32_t bin;
  std::uint32_t number;
};

template<class Real>
__global__ void fill_bins(GRID_CONSTANT Workspace<Real> const space, Action action,
                          Ticket* tickets) {
  Tiles const& tiles = space.tiles;
  std::uint32_t const count = space.safe_count(action, 0);
  if (thread_index() == 0) tiles.counts->tracks = count;
  for (std::uint32_t place = thread_index(); place < count; place += gridDim.x * block_size) {
    std::uint32_t const bin =
        tiles.bin_of(space.world.geometry, space.queues.peek(action, place).placement);
    tickets[place] = {bin, count_up(&tiles.bins[bin].arrivals, bin)};
  }
}

/// Ranks a bin by the time of its latest steps, and narrows or widens its tiles.
__device__ inline void review(Bin& bin) {
  // A narrower tile ends sooner, but the warps then need longer for all of them.
  constexpr float slow_cycles = 1.8e6F;
  if (bin.steps == 0) return;
  float const mean = bin.cycles / static_cast<float>(bin.steps);
  if (mean > slow_cycles && (warp_size >> bin.halvings) > 1) ++bin.halvings;
  if (mean < slow_cycles / 2 && bin.halvings > 0) --bin.halvings;
  bin.rank = __clz(static_cast<int>(math::min(mean, 0x1p30F)) | 1);
  bin.steps = 0;
  bin.cycles = 0;
}

inline constexpr int layout_threads = 1024;

/// Gives each bin the places of its tracks and its tiles, for a kernel of so many `threads`. It
/// runs as one block.
static __global__ void __launch_bounds__(layout_threads)
    lay_out_bins(Tiles tiles, std::uint32_t threads) {
  constexpr int rank_count = 32;
  __shared__ std::uint32_t tracks;
  __shared__ std::uint32_t by_rank[rank_count];
  if (threadIdx.x < rank_count) by_rank[threadIdx.x] = 0;
  if (threadIdx.x == 0) tracks = 0;
  __syncthreads();
  std::uint32_t const widest = spread_width(tiles.counts->tracks, threads / warp_size);
  for (std::uint32_t i = threadIdx.x; i < tiles.bin_count; i += layout_threads) {
    Bin& bin = tiles.bins[i];
    if (bin.arrivals == 0) continue;
    review(bin);
    bin.count = bin.arrivals;
    bin.width = math::min<std::uint32_t>(warp_size >> bin.halvings, widest);
    bin.first = atomicAdd(&tracks, bin.count);
    bin.first_tile = atomicAdd(by_rank + bin.rank, (bin.count + bin.width - 1) / bin.width);
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    std::uint32_t sum = 0;
    for (std::uint32_t& count : by_rank) {
      sum += count;
      count = sum - count;
    }
    tiles.counts->tiles = sum;
  }
  __syncthreads();
  for (std::uint32_t i = threadIdx.x; i < tiles.bin_count; i += layout_threads) {
    Bin& bin = tiles.bins[i];
    if (bin.arrivals == 0) continue;
    bin.first_tile += by_rank[bin.rank];
    bin.arrivals = 0;
  }
}

static __global__ void cut_tiles(Tiles tiles, Ticket const* tickets) {
  std::uint32_t const count = tiles.counts->tracks;
  for (std::uint32_t place = thread_index(); place < count; place += gridDim.x * block_size) {
    auto const [index, number] = tickets[place];
    Bin const& bin = tiles.bins[index];
    tiles.order[bin.first + number] = place;
    if (number % bin.width != 0) continue;
    tiles.tiles[bin.first_tile + number / bin.width] = {bin.first + number,
                                                        math::min(bin.width, bin.count - number)};
  }
}

/// Makes tiles of a queue as it stands.
template<class Real>
__global__ void cut_unsorted(GRID_CONSTANT Workspace<Real> const space, Action action,
                             std::uint32_t threads) {
  Tiles const& tiles = space.tiles;
  std::uint32_t const count = space.safe_count(action, 0);
  std::uint32_t const width = spread_width(count, threads / warp_size);
  if (thread_index() == 0) *tiles.counts = {count, (count + width - 1) / width};
  for (std::uint32_t place = thread_index(); place < count; place += gridDim.x * block_size) {
    tiles.order[place] = place;
    if (place % width == 0) tiles.tiles[place / width] = {place, math::min(width, count - place)};
  }
}

/// Sorts the queues of one stream, each just before its action.
class TileSorter {
 public:
  static_assert(sort_bytes_per_slot == sizeof(Ticket) + sizeof(std::uint32_t) + sizeof(Tile));

  TileSorter(std::uint32_t capacity, std::uint32_t volumes, cudaStream_t stream)
      : stream_(stream),
        bin_count_(std::min(volumes, most_bins)),
        tickets_(device_array<Ticket>(capacity)),
        order_(device_array<std::uint32_t>(capacity)),
        tiles_(device_array<Tile>(capacity)),
        bins_(device_array<Bin>(action_count * bin_count_)) {
    check(cudaMemsetAsync(bins_.get(), 0, action_count * bin_count_ * sizeof(Bin), stream_));
  }

  /// Sets `space.tiles`, for a kernel of so many `threads`.
  template<class Real>
  void sort(Workspace<Real>& space, Action action, std::uint32_t threads) {
    Bin* const bins = bins_.get() + static_cast<std::size_t>(action) * bin_count_;
    space.tiles = {order_.get(), tiles_.get(), counts_.get(), bins, bin_count_};
    // These kernels have few registers, so the card holds more of their threads.
    std::uint32_t const blocks = 4 * threads / block_size;
    if (action == Action::photon_flight && space.world.geometry.world < few_placements) {
      cut_unsorted<<<blocks, block_size, 0, stream_>>>(space, action, threads);
    } else {
      fill_bins<<<blocks, block_size, 0, stream_>>>(space, action, tickets_.get());
      lay_out_bins<<<1, layout_threads, 0, stream_>>>(space.tiles, threads);
      cut_tiles<<<blocks, block_size, 0, stream_>>>(space.tiles, tickets_.get());
    }
    check(cudaGetLastError());
  }

 private:
  static constexpr std::uint32_t most_bins = 1 << 15;
  /// Among fewer, a photon's flight costs little more than its sorting would. The world's is last.
  static constexpr std::uint32_t few_placements = 256;

  cudaStream_t stream_;
  std::uint32_t bin_count_;
  DeviceArray<Ticket> tickets_;
  DeviceArray<std::uint32_t> order_;
  DeviceArray<Tile> tiles_;
  DeviceArray<Bin> bins_;  ///< By action and volume.
  DeviceArray<TileCounts> counts_ = device_array<TileCounts>(1);
};

}  // namespace shower::cuda
