#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "backend/cuda/queue_kernels.cuh"
#include "backend/cuda/row_store.cuh"
#include "backend/cuda/step_store.cuh"
#include "backend/cuda/tile_sorter.cuh"
#include "backend/profiling/ranges.hpp"
#include "backend/schedule/executor.hpp"
#include "core/stopwatch.hpp"

namespace shower::cuda {

// A set's kernels are numbered by action, and these come after.
inline constexpr int start_kernel = action_count;
inline constexpr int follow_kernel = action_count + 1;
inline constexpr int kernel_count = action_count + 2;

inline std::string_view kernel_name(int index) {
  if (index < action_count) return action_rows[index].name;
  return index == start_kernel ? "start_primaries" : "follow_tracks";
}

/// By kernel, the grid that fills the card once. 0 for one that is off.
using Grids = std::array<std::uint32_t, kernel_count>;
using ActionSeconds = std::array<double, kernel_count>;

/// One stream with its own queues and tallies. The host waits for it once a round.
template<class Real>
class StreamExecutor final : public Executor {
 public:
  /// If `seconds` is not null, it waits for each action and adds its time there.
  StreamExecutor(int device, BasicWorld<Real> const& world, KernelSet<Real> const& kernels,
                 Grids const& grids, std::uint32_t capacity, ActionSeconds* seconds)
      : device_(device), kernels_(kernels), grids_(grids), seconds_(seconds) {
    std::size_t const cells = std::size_t{group_count} * world.cell_count;
    auto const copies = static_cast<std::uint32_t>(
        std::bit_floor(std::clamp<std::size_t>(cached_cells / cells, 1, 64)));
    tally_count_ = counter_count + copies * cells;
    tallies_ = device_array<unsigned long long>(tally_count_);
    host_tallies_ = pinned_array<std::uint64_t>(tally_count_);
    std::size_t const slots = std::size_t{capacity} * queue_count(world);
    pieces_ = device_array<uint4>(slots * Queues<Real>::piece_count);
    space_ = {world,
              {pieces_.get(), state_.get(), capacity, {}},
              {tallies_.get(), tallies_.get() + counter_count, world.cell_count, copies}};
    auto const sizes = field_sizes(world);
    for (int i = 0; i < column_field_count; ++i) {
      if (sizes[i] == 0) continue;
      fields_[i] = device_array<std::byte>(slots * sizes[i]);
      space_.queues.fields[i] = fields_[i].get();
    }
    rows_.emplace(space_, stream_.get());
    if (world.features.scoring == step_recording) steps_.emplace(capacity, stream_.get());
    if (kernels.sorts()) sorter_.emplace(capacity, world.cell_count, stream_.get());
    host_state_[0] = {};
    copy(state_.get(), host_state_.get(), 1);
    clear_tallies();
  }

  /// Of the card, for a large capacity. Its `fixed` is 0.
  static MemoryNeeds needs(BasicWorld<Real> const& world, KernelSet<Real> const& kernels) {
    MemoryNeeds needs{0, 0, queue_count(world) * sizeof(BasicTrack<Real>)};
    needs.per_stream =
        sizeof(std::uint64_t) * std::max(std::size_t{group_count} * world.cell_count, cached_cells);
    if (kernels.sorts()) needs.per_slot += sort_bytes_per_slot;
    for (std::size_t const size : field_sizes(world)) needs.per_slot += queue_count(world) * size;
    if (world.features.scoring == step_recording) needs.per_slot += StepStore::bytes_per_slot;
    needs.per_stream += RowStore::needs(world);
    if (world.physics.list == PhysicsList::precise) needs.secondary_factor = 2.5;
    return needs;
  }

  [[nodiscard]] std::uint32_t capacity() const override { return space_.queues.capacity; }
  [[nodiscard]] QueueSizes sizes() const override { return host_state_[0].sizes; }

  /// Where rows are kept, all of a sorted queue must fit back into it.
  [[nodiscard]] std::uint32_t crowding() const override {
    std::uint32_t most = Executor::crowding();
    for (int i = 0; i < action_count && space_.world.keeps(event_column); ++i) {
      if (kernels_.shapes[i].sorted) most = std::max(most, sizes()[i]);
    }
    return most;
  }

  double energy() override {
    check(cudaMemsetAsync(energy_.get(), 0, sizeof(float), stream_.get()));
    sum_energy<<<128, block_size, 0, stream_.get()>>>(space_.queues, energy_.get());
    check(cudaGetLastError());
    float sum = 0;
    copy(&sum, energy_.get(), 1);
    return sum;
  }

  void begin_slice(Slice const& slice) override {
    check(cudaSetDevice(device_));
    space_.world.source.first = slice.first;
    space_.world.source.list = list_.upload(slice.list, stream_.get());
    space_.world.source.weights = weights_.upload(slice.weights, stream_.get());
  }

  void run_round(Batch primaries) override {
    // The choice of card belongs to the calling thread.
    check(cudaSetDevice(device_));
    if (primaries.count == 0 && follows()) {
      for (int i = 0; i < follows_in_round; ++i)
        launch(kernels_.follow, grids_[follow_kernel], block_size);
      return copy(host_state_.get(), state_.get(), 1);
    }
    if (primaries.count > 0) {
      timed(start_kernel,
            [&] { launch(kernels_.start, blocks_for(primaries.count), block_size, primaries); });
    }
    // In a round, no queue grows beyond twice what is in flight. Small grids start sooner.
    std::uint64_t population = primaries.count;
    for (std::uint32_t const size : sizes()) population += size;
    std::uint64_t const most = std::min<std::uint64_t>(2 * population, capacity());
    for (int index = 0; index < action_count; ++index) {
      auto const action = static_cast<Action>(index);
      if (grids_[index] == 0 || !has_turn(action, sizes())) continue;
      std::uint64_t const spread = is_move(action) ? most_spread : 1;
      KernelShape const shape = kernels_.shapes[index];
      std::uint32_t const blocks =
          std::min(grids_[index], blocks_for(most * spread, shape.threads));
      timed(index, [&] {
        if (shape.sorted) sorter_->sort(space_, action, blocks * shape.threads);
        launch(kernels_.actions[index], blocks, shape.threads);
      });
    }
    copy(host_state_.get(), state_.get(), 1);
  }

  void unload(Action action, std::span<FullTrack> tracks) override {
    for (std::size_t done = 0; done < tracks.size(); done += staging_size) {
      auto const count = static_cast<std::uint32_t>(std::min(tracks.size() - done, staging_size));
      exchange(action, count, false);
      std::copy_n(staging_.get(), count, tracks.data() + done);
    }
  }

  void load(Action action, std::span<FullTrack const> tracks) override {
    for (std::size_t done = 0; done < tracks.size(); done += staging_size) {
      auto const count = static_cast<std::uint32_t>(std::min(tracks.size() - done, staging_size));
      std::copy_n(tracks.data() + done, count, staging_.get());
      exchange(action, count, true);
    }
  }

  void expect_hits(std::size_t bytes) override { rows_->expect_hits(bytes); }
  void relieve(EventRows& rows) override { move_rows(rows, false); }

  [[nodiscard]] std::uint32_t room_for_steps() const override { return steps_->room(); }
  void expect_steps(std::span<Tape* const> tapes) override {
    space_.shelves = steps_->lay_out(tapes);
  }
  void wind_steps(std::span<Tape* const> tapes) override { steps_->wind(tapes); }

  void drain(Totals& totals) override {
    check(cudaSetDevice(device_));
    copy(host_tallies_.get(), tallies_.get(), tally_count_);
    clear_tallies();
    std::span<std::uint64_t const> const all(host_tallies_.get(), tally_count_);
    totals.add(all.subspan(counter_count), all.first<counter_count>());
    move_rows(totals.rows(), true);
  }

 private:
  static constexpr std::size_t staging_size = 1 << 14;
  /// The threads for each track that a short queue may be spread over.
  static constexpr std::uint64_t most_spread = 16;
  /// Copies of the tallies take at most this many cells, a small part of the second-level cache.
  static constexpr std::size_t cached_cells = 1 << 18;

  /// Kernels that follow tracks, between two waits of the host.
  static constexpr int follows_in_round = 3;

  /// Not where each action is timed.
  [[nodiscard]] bool follows() const {
    return seconds_ == nullptr &&
           space_.turns_to_follow(host_state_[0], grids_[follow_kernel] * block_size / warp_size) >
               0;
  }

  /// The last processes take no memory while they are off.
  static std::size_t queue_count(BasicWorld<Real> const& world) {
    int count = action_count;
    while (!world.physics.has(static_cast<Action>(count - 1))) --count;
    return count;
  }

  /// The bytes of each field of the columns; 0 for those that the run lacks.
  static std::array<std::size_t, column_field_count> field_sizes(BasicWorld<Real> const& world) {
    std::array<std::size_t, column_field_count> sizes{};
    TrackColumns const columns;
    for_each_field<all_columns>(columns, [&](int number, Columns column, auto const& field) {
      if (world.keeps(column)) sizes[number] = sizeof(field);
    });
    return sizes;
  }

  static std::uint32_t blocks_for(std::uint64_t threads, int each = block_size) {
    return static_cast<std::uint32_t>((threads + each - 1) / each);
  }

  template<class... Arguments>
  void launch(void (*kernel)(Workspace<Real>, Arguments...), std::uint32_t blocks, int threads,
              Arguments... arguments) {
    kernel<<<blocks, threads, 0, stream_.get()>>>(space_, arguments...);
    check(cudaGetLastError());
  }

  /// Counts the kernels of `launches` as an action's.
  template<class Launches>
  void timed(int action, Launches const& launches) {
    NamedRange const range(kernel_name(action));
    Stopwatch const clock;
    launches();
    if (seconds_ == nullptr) return;
    check(cudaStreamSynchronize(stream_.get()));
    (*seconds_)[action] += clock.seconds();
  }

  /// In either direction, after all that the stream has been given.
  template<class T>
  void copy(void* to, T const* from, std::size_t count) {
    check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream_.get()));
    check(cudaStreamSynchronize(stream_.get()));
  }

  void clear_tallies() {
    check(cudaMemsetAsync(tallies_.get(), 0, tally_count_ * sizeof(std::uint64_t), stream_.get()));
  }

  void move_rows(EventRows& rows, bool all) {
    if (rows_->relieve(host_state_[0], rows, all)) copy(state_.get(), host_state_.get(), 1);
  }

  /// Moves tracks between the staging buffer and the end of a queue.
  void exchange(Action action, std::uint32_t count, bool inwards) {
    QueueState& state = host_state_[0];
    auto const queue = static_cast<int>(action);
    std::uint32_t const first = inwards ? state.sizes[queue] : state.sizes[queue] - count;
    copy_tracks<<<blocks_for(count), block_size, 0, stream_.get()>>>(
        space_.queues, action, first, staging_.get(), count, inwards);
    check(cudaGetLastError());
    state.live[queue].size = state.sizes[queue] = inwards ? first + count : first;
    copy(state_.get(), &state, 1);
  }

  int device_;
  KernelSet<Real> kernels_;
  Grids grids_;
  ActionSeconds* seconds_;
  Stream stream_ = make_stream();
  DeviceArray<QueueState> state_ = device_array<QueueState>(1);
  PinnedArray<QueueState> host_state_ = pinned_array<QueueState>(1);
  PinnedArray<FullTrack> staging_ = pinned_array<FullTrack>(staging_size);
  DeviceArray<float> energy_ = device_array<float>(1);
  DeviceVector<Primary> list_;
  DeviceVector<double> weights_;
  DeviceArray<uint4> pieces_;
  std::array<DeviceArray<std::byte>, column_field_count> fields_;
  std::optional<RowStore> rows_;
  std::optional<StepStore> steps_;
  DeviceArray<unsigned long long> tallies_;  ///< The counters, then the cells.
  PinnedArray<std::uint64_t> host_tallies_;
  std::size_t tally_count_ = 0;
  std::optional<TileSorter> sorter_;
  Workspace<Real> space_{};
};

}  // namespace shower::cuda
