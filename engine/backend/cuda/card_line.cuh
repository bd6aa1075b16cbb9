#pragma once

#include "backend/cuda/runtime.cuh"
#include "backend/steps/tape.hpp"

namespace shower::cuda {

/// It chooses its card for the thread that opens it, and then works whichever that chooses.
class CardLine final : public RowLine {
 public:
  CardLine(int device, cudaStream_t stream) : stream_(stream) {
    check(cudaSetDevice(device));
    check(cudaEventCreateWithFlags(&arrival_, cudaEventDisableTiming));
  }

  ~CardLine() override {
    static_cast<void>(cudaEventSynchronize(arrival_));
    static_cast<void>(cudaEventDestroy(arrival_));
  }

  void start(std::span<TrackRow const> rows, TrackRow* to) override {
    check(cudaMemcpyAsync(to, rows.data(), rows.size_bytes(), cudaMemcpyDefault, stream_));
    check(cudaEventRecord(arrival_, stream_));
  }

  void wait() override { check(cudaEventSynchronize(arrival_)); }

 private:
  cudaStream_t stream_;
  cudaEvent_t arrival_ = nullptr;
};

}  // namespace shower::cuda
