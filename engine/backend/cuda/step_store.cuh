#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "backend/cuda/row_buffers.cuh"
#include "backend/cuda/runtime.cuh"
#include "backend/schedule/executor.hpp"
#include "backend/steps/winding.hpp"

namespace shower::cuda {

enum class Pass { measure, sum_families, lay_out, copy };

/// A grid's `x` counts the events, and its `y` the blocks of each.
template<Pass Kind>
__global__ void wind_rows(Winding const* windings) {
  Winding const winding = windings[blockIdx.x];
  for (std::uint32_t row = blockIdx.y * blockDim.x + threadIdx.x; row < winding.count;
       row += gridDim.y * blockDim.x) {
    if constexpr (Kind == Pass::measure) {
      winding.measure(row);
    } else if constexpr (Kind == Pass::sum_families) {
      winding.sum_families(row, [](std::uint32_t& sum, std::uint32_t n) { atomicAdd(&sum, n); });
    } else if constexpr (Kind == Pass::lay_out) {
      winding.lay_out(row);
    } else {
      winding.copy(row);
    }
  }
}

/// Owns one stream's `StepShelf`s, and winds their rows onto tapes.
class StepStore {
 public:
  static constexpr std::uint32_t rows_per_slot = 8;
  static constexpr std::size_t bytes_per_slot =
      rows_per_slot * (sizeof(TrackRow) + sizeof(Winding::Note));

  /// `capacity` is that of the stream's queues.
  StepStore(std::uint32_t capacity, cudaStream_t stream)
      : stream_(stream), room_(rows_per_slot * std::clamp(capacity, 1U << 15, 1U << 19)) {}

  [[nodiscard]] std::uint32_t room() const { return room_; }

  StepShelf* lay_out(std::span<Tape* const> tapes) {
    host_shelves_.clear();
    TrackRow* rows = rows_.get();
    std::uint32_t first_primary = 0;
    for (Tape const* const tape : tapes) {
      auto const room = static_cast<std::uint32_t>(tape->room->rows().size());
      auto const primaries = static_cast<std::uint32_t>(tape->starts.size());
      host_shelves_.push_back({rows, room, primaries, first_primary});
      rows += room;
      first_primary += primaries;
    }
    host_primaries_.resize(first_primary);
    primaries_.reserve(first_primary);
    return shelves_.upload(host_shelves_, stream_);
  }

  void wind(std::span<Tape* const> tapes) {
    shelves_.download(host_shelves_, stream_);
    host_windings_.clear();
    std::uint32_t most = 1;
    for (std::size_t event = 0; StepShelf const& shelf : host_shelves_) {
      Tape& tape = *tapes[event++];
      tape.size = shelf.used;
      if (shelf.used > shelf.size) continue;
      host_windings_.push_back({shelf.rows, notes_.get() + (shelf.rows - rows_.get()), shelf.used,
                                primaries_.data() + shelf.first_primary, tape.room->rows().data()});
      most = std::max(most, shelf.used);
    }
    if (host_windings_.empty()) return;
    Winding const* const windings = windings_.upload(host_windings_, stream_);
    dim3 const grid(host_windings_.size(), std::min((most - 1) / threads + 1, most_blocks));
    wind_rows<Pass::measure><<<grid, threads, 0, stream_>>>(windings);
    wind_rows<Pass::sum_families><<<grid, threads, 0, stream_>>>(windings);
    wind_rows<Pass::lay_out><<<grid, threads, 0, stream_>>>(windings);
    primaries_.download(host_primaries_, stream_);
    for (auto first = host_primaries_.begin(); Tape* const tape : tapes) {
      auto const last = first + std::ssize(tape->starts);
      std::exclusive_scan(first, last, tape->starts.begin(), 0U);
      first = std::copy(tape->starts.begin(), tape->starts.end(), first);
    }
    primaries_.upload(host_primaries_, stream_);
    wind_rows<Pass::copy><<<grid, threads, 0, stream_>>>(windings);
    check(cudaGetLastError());
    check(cudaStreamSynchronize(stream_));
  }

 private:
  static constexpr std::uint32_t threads = 256;
  static constexpr std::uint32_t most_blocks = 256;  ///< For each event.

  cudaStream_t stream_;
  std::uint32_t room_;
  DeviceArray<TrackRow> rows_ = device_array<TrackRow>(room_);
  DeviceArray<Winding::Note> notes_ = device_array<Winding::Note>(room_);
  DeviceVector<StepShelf> shelves_;
  std::vector<StepShelf> host_shelves_;
  DeviceVector<Winding> windings_;
  std::vector<Winding> host_windings_;
  DeviceVector<std::uint32_t> primaries_;
  std::vector<std::uint32_t> host_primaries_;
};

}  // namespace shower::cuda
