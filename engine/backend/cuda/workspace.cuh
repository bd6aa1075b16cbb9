#pragma once

#include <algorithm>

#include "backend/cuda/kernel_features.hpp"
#include "backend/cuda/row_buffers.cuh"
#include "backend/cuda/tiles.cuh"
#include "backend/schedule/primaries.hpp"
#include "transport/world.hpp"

namespace shower::cuda {

inline constexpr int block_size = 128;

/// The argument of every kernel.
template<class Real>
struct Workspace {
  BasicWorld<Real> world;
  Queues<Real> queues;
  Tallies tallies;
  HitTable hits{};
  CrossingList crossings{};
  Tiles tiles{};                 ///< Of the running action, if its queue is sorted.
  StepShelf* shelves = nullptr;  ///< By event.

  /// How many of the tracks that wait for an action a kernel may take, if it has so many `lanes`,
  /// or with 0 takes tiles. `DeviceSink` says which come back to its queue.
  [[nodiscard]] __device__ std::uint32_t safe_count(Action action, std::uint32_t lanes) const {
    QueueState const& state = *queues.state;
    if (world.keeps(event_column)) lanes = lanes == 0 ? no_index : 2 * lanes;
    std::uint32_t count =
        shower::safe_count(world.physics.list, action, state.sizes, queues.capacity, lanes);
    if (hits.slots != nullptr)
      count = math::min(count, (hits.limit() - state.hits) / hits.per_action);
    if (crossings.rows != nullptr)
      count = math::min(count, crossings.size - math::min(state.crossings, crossings.size));
    return count;
  }

  /// How many actions `follow_tracks` may give each track, with so many warps. 0 if the tracks are
  /// too many for that to be quicker than a round, or if what they make might not fit.
  [[nodiscard]] __host__ __device__ int turns_to_follow(QueueState const& state,
                                                        std::uint32_t warps) const {
    constexpr std::uint32_t most_for_warp = 4;
    std::uint32_t count = 0;
    for (std::uint32_t const size : state.sizes)
      count += math::min(size, most_for_warp * warps + 1);
    if (count == 0 || count > most_for_warp * warps) return 0;
    if (hits.slots != nullptr && count * hits.per_action > hits.limit() - state.hits) return 0;
    // A queue may have to hold each track where it waits, where it ends up, and all that it makes.
    int const room = static_cast<int>(math::min(queues.capacity / count, 1U << 10)) - 2;
    int const turns = room / highest_yield(world.physics.list);
    return turns < 8 ? 0 : turns;
  }
};

/// How an action's kernel is built and launched.
struct KernelShape {
  int threads;  ///< In a block.
  /// The blocks that should fit on a multiprocessor, which caps a kernel's registers. With more,
  /// spills and misses of the cache cost more than the added warps hide.
  int resident_blocks;
  bool sorted;  ///< It needs `Workspace::tiles`.
};

template<class Real>
struct KernelSet {
  std::array<void (*)(Workspace<Real>), action_count> actions;
  void (*start)(Workspace<Real>, Batch);
  std::array<KernelShape, action_count> shapes{};
  void (*follow)(Workspace<Real>) = nullptr;  ///< Not every set has it.

  [[nodiscard]] bool sorts() const {
    return std::any_of(shapes.begin(), shapes.end(),
                       [](KernelShape shape) { return shape.sorted; });
  }
};

/// For `kernel_features[Set]`.
template<class Real, int Set>
KernelSet<Real> kernel_set(PhysicsList list);

}  // namespace shower::cuda
