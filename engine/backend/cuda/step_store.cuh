#pragma once

#include <bit>
#include <vector>

#include "backend/cuda/row_buffers.cuh"
#include "backend/cuda/runtime.cuh"
#include "transport/results/step_record.hpp"

namespace shower::cuda {

/// Owns one stream's `StepShelf`s, and brings their rows to the host.
class StepStore {
 public:
  explicit StepStore(cudaStream_t stream) : stream_(stream) {}

  StepShelf* lay_out(std::span<StepRecord* const> records) {
    std::size_t total = 0;
    for (StepRecord const* const record : records) total += record->capacity();
    reserve(rows_, row_room_, total);
    reserve(shelves_, shelf_room_, records.size());
    host_shelves_.clear();
    for (TrackRow* rows = rows_.get(); StepRecord const* const record : records) {
      host_shelves_.push_back({rows, record->capacity(), 0});
      rows += record->capacity();
    }
    copy(shelves_.get(), host_shelves_.data(), records.size());
    return shelves_.get();
  }

  void take(std::span<StepRecord* const> records) {
    copy(host_shelves_.data(), shelves_.get(), records.size());
    check(cudaStreamSynchronize(stream_));
    for (std::size_t event = 0; event < records.size(); ++event) {
      auto const [rows, size, used] = host_shelves_[event];
      records[event]->resize(used <= size ? used : 0);
      if (used <= size) copy(&(*records[event])[0], rows, used);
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
