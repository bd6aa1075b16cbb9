#pragma once

#include <bit>
#include <numeric>
#include <vector>

#include "backend/cuda/row_buffers.cuh"
#include "backend/cuda/runtime.cuh"
#include "backend/schedule/executor.hpp"

namespace shower::cuda {

/// Owns one stream's `StepShelf`s, and brings their rows to the host.
class StepStore {
 public:
  explicit StepStore(cudaStream_t stream) : stream_(stream) {}

  StepShelf* lay_out(std::span<std::uint32_t const> rooms) {
    reserve(rows_, row_room_, std::accumulate(rooms.begin(), rooms.end(), std::size_t{0}));
    reserve(shelves_, shelf_room_, rooms.size());
    host_shelves_.clear();
    for (TrackRow* rows = rows_.get(); std::uint32_t const room : rooms) {
      host_shelves_.push_back({rows, room, 0});
      rows += room;
    }
    copy(shelves_.get(), host_shelves_.data(), rooms.size());
    return shelves_.get();
  }

  void take(StepTarget const& target) {
    copy(host_shelves_.data(), shelves_.get(), host_shelves_.size());
    check(cudaStreamSynchronize(stream_));
    for (std::size_t event = 0; StepShelf const& shelf : host_shelves_) {
      if (TrackRow* const rows = target(event++, shelf.used)) copy(rows, shelf.rows, shelf.used);
    }
    check(cudaStreamSynchronize(stream_));
  }

 private:
  template<class T>
  static void reserve(DeviceArray<T>& array, std::size_t& room, std::size_t count) {
    if (count <= room) return;
    array.reset();
    array = device_array<T>(room = std::bit_ceil(count));
  }

  template<class T>
  void copy(T* to, T const* from, std::size_t count) const {
    check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream_));
  }

  cudaStream_t stream_;
  DeviceArray<TrackRow> rows_;
  DeviceArray<StepShelf> shelves_;
  std::size_t row_room_ = 0;
  std::size_t shelf_room_ = 0;
  std::vector<StepShelf> host_shelves_;
};

}  // namespace shower::cuda
