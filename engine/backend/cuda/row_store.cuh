#pragma once

#include <atomic>
#include <bit>
#include <future>

#include "backend/cuda/device_sort.cuh"
#include "backend/cuda/runtime.cuh"
#include "backend/cuda/workspace.cuh"
#include "transport/results/sorted_runs.hpp"

namespace shower::cuda {

/// Copies the table's hits to the start of two arrays, in no order. `used` counts on from their
/// `count`.
static __global__ void pack_hits(HitTable table, std::uint32_t* used, std::uint32_t count,
                                 std::uint64_t* keys, std::uint64_t* amounts) {
  ChannelHit const hit = table.slots[thread_index()];
  if (hit.key == 0) return;
  std::uint32_t const place = count_up<1>(used, 0) - count;
  keys[place] = hit.key - 1;
  amounts[place] = hit.amount;
}

static __global__ void join_hits(std::uint64_t const* keys, std::uint64_t const* amounts,
                                 std::uint32_t count, ChannelHit* hits) {
  if (thread_index() < count)
    hits[thread_index()] = {keys[thread_index()], amounts[thread_index()]};
}

/// Owns one stream's `HitTable` and `CrossingList`, and brings their rows to the host. Hits are
/// sorted on the card, and land in pinned memory that the writer reads in place.
class RowStore {
 public:
  template<class Real>
  RowStore(Workspace<Real>& space, cudaStream_t stream)
      : stream_(stream), state_(space.queues.state) {
    int const bits = std::bit_width(space.queues.capacity);
    if (int const kinds = hit_kinds(space.world); kinds > 0) {
      table_ = {nullptr, std::clamp(bits + 3, 8, most_hit_bits), kinds};
      table_.slots = (slots_ = device_array<ChannelHit>(table_.size())).get();
      packed_ = device_array<std::uint64_t>(2 * table_.limit());
      SortBuffers nothing{};
      check(sort_pairs(nullptr, scratch_bytes_, nothing, table_.limit(), stream_));
      scratch_ = device_array<std::byte>(scratch_bytes_);
      // The runtime loads the sort's code when it is first used, and holds up all streams for that.
      SortBuffers buffers = sort_buffers();
      std::uint32_t const sample = std::min(table_.limit(), page_rows);
      for (std::uint64_t* const half : {buffers.keys[0], buffers.values[0]})
        check(cudaMemsetAsync(half, 0, sample * sizeof(std::uint64_t), stream_));
      check(sort_pairs(scratch_.get(), scratch_bytes_, buffers, sample, stream_));
      clear_table();
    }
    if (space.world.screens != nullptr) {
      list_.size = 1U << std::clamp(bits, 16, most_crossing_bits);
      list_.rows = (crossings_ = device_array<CrossingRow>(list_.size)).get();
    }
    space.hits = table_;
    space.crossings = list_;
  }

  /// Of the card, for a large capacity.
  template<class Real>
  static std::uint64_t needs(BasicWorld<Real> const& world) {
    return (hit_kinds(world) > 0 ? 2 * sizeof(ChannelHit) << most_hit_bits : 0) +
           (world.screens != nullptr ? sizeof(CrossingRow) << most_crossing_bits : 0);
  }

  /// To pin memory takes a while, and holds up the other streams.
  void expect_hits(std::size_t bytes) {
    std::size_t const count = bytes / (page_rows * sizeof(ChannelHit)) + 2;
    while (table_.bits == most_hit_bits && pages_.size() < count) add_page();
  }

  /// Moves out the rows that are many or, with `all`, any. `state` is the host's copy. Returns
  /// whether that has changed.
  bool relieve(QueueState& state, EventRows& rows, bool all) {
    bool const has_hits = state.hits > (all ? 0 : table_.limit() / 3 * 2);
    bool const has_crossings = state.crossings > (all ? 0 : list_.size / 3);
    if (has_hits) move_hits(state, rows.hits);
    if (has_crossings) move_crossings(state, rows.crossings);
    while (all && !sorting_.empty()) end_sorting();
    return has_hits || has_crossings;
  }

 private:
  static constexpr int most_hit_bits = 24;
  static constexpr int most_crossing_bits = 20;
  static constexpr std::uint32_t page_rows = 1 << 19;
  static constexpr std::size_t most_sorting = 4;

  template<class Real>
  static int hit_kinds(BasicWorld<Real> const& world) {
    return world.scorers.count(
        [](ScorerRow const& row) { return (row.family & hit_scoring) != 0; });
  }

  void clear_table() {
    check(cudaMemsetAsync(table_.slots, 0, table_.size() * sizeof(ChannelHit), stream_));
  }

  void add_page() { pages_.emplace_back(pinned_array<ChannelHit>(page_rows)); }

  /// Goes on to a page whose rows have all been written.
  void turn_page() {
    page_ = 0;
    while (page_ < pages_.size() && pages_[page_].use_count() > 1) ++page_;
    std::atomic_thread_fence(std::memory_order_acquire);
    if (page_ == pages_.size()) add_page();
    page_used_ = 0;
  }

  /// Once it is packed, the table's own memory is spare.
  [[nodiscard]] SortBuffers sort_buffers() const {
    auto* const spare = reinterpret_cast<std::uint64_t*>(table_.slots);
    return {{packed_.get(), spare}, {packed_.get() + table_.limit(), spare + table_.size()}};
  }

  void move_hits(QueueState& state, SortedRuns<ChannelHit>& runs) {
    SortBuffers buffers = sort_buffers();
    pack_hits<<<table_.size() / block_size, block_size, 0, stream_>>>(
        table_, &state_->live_hits.size, state.hits, buffers.keys[0], buffers.values[0]);
    check(sort_pairs(scratch_.get(), scratch_bytes_, buffers, state.hits, stream_));
    auto* const joined = reinterpret_cast<ChannelHit*>(buffers.keys[1]);
    join_hits<<<(state.hits - 1) / block_size + 1, block_size, 0, stream_>>>(
        buffers.keys[0], buffers.values[0], state.hits, joined);
    std::vector<std::pair<std::span<ChannelHit const>, std::shared_ptr<ChannelHit[]>>> parts;
    for (std::uint32_t done = 0; done < state.hits;) {
      if (page_used_ == page_rows) turn_page();
      std::uint32_t const count = std::min(state.hits - done, page_rows - page_used_);
      ChannelHit* const part = pages_[page_].get() + page_used_;
      check(cudaMemcpyAsync(part, joined + done, count * sizeof(ChannelHit), cudaMemcpyDefault,
                            stream_));
      parts.emplace_back(std::span(part, count), pages_[page_]);
      page_used_ += count;
      done += count;
    }
    check(cudaGetLastError());
    clear_table();
    check(cudaStreamSynchronize(stream_));
    for (auto const& [part, page] : parts) runs.add(part, page);
    state.live_hits.size = state.hits = 0;
  }

  void move_crossings(QueueState& state, SortedRuns<CrossingRow>& runs) {
    if (state.longest_flight > list_.size / 2) {
      throw std::runtime_error("crossings: on a GPU, one flight of a photon may enter at most " +
                               std::to_string(list_.size / 2) + " volumes");
    }
    std::vector<CrossingRow> rows(std::min(state.crossings, list_.size) - state.spare_crossings);
    check(cudaMemcpyAsync(rows.data(), list_.rows, rows.size() * sizeof(CrossingRow),
                          cudaMemcpyDefault, stream_));
    check(cudaStreamSynchronize(stream_));
    if (sorting_.size() == most_sorting) end_sorting();
    sorting_.push_back(std::async(std::launch::async, [&runs, rows = std::move(rows)]() mutable {
      runs.add(std::move(rows));
    }));
    state.claimed_crossings.size = state.crossings = state.spare_crossings = 0;
  }

  void end_sorting() {
    sorting_.front().get();
    sorting_.erase(sorting_.begin());
  }

  cudaStream_t stream_;
  QueueState* state_;
  HitTable table_{};
  CrossingList list_{};
  DeviceArray<ChannelHit> slots_;
  DeviceArray<std::uint64_t> packed_;  ///< Keys, then amounts.
  DeviceArray<std::byte> scratch_;
  std::size_t scratch_bytes_ = 0;
  DeviceArray<CrossingRow> crossings_;
  std::vector<std::shared_ptr<ChannelHit[]>> pages_;
  std::size_t page_ = 0;
  std::uint32_t page_used_ = page_rows;
  std::vector<std::future<void>> sorting_;  ///< Of crossings, on the host.
};

}  // namespace shower::cuda
