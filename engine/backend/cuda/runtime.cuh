#pragma once

#include <bit>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "backend/cuda/platform.cuh"

/// Ownership and error checks for the GPU's runtime.
namespace shower::cuda {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("the GPU failed: ") + cudaGetErrorString(status));
  }
}

template<auto Release>
struct Releaser {
  void operator()(auto* resource) const { static_cast<void>(Release(resource)); }
};

template<class T>
using DeviceArray = std::unique_ptr<T[], Releaser<cudaFree>>;
/// Host memory that kernels can read and write.
template<class T>
using PinnedArray = std::unique_ptr<T[], Releaser<cudaFreeHost>>;
using Stream = std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Releaser<cudaStreamDestroy>>;

template<class T>
DeviceArray<T> device_array(std::size_t count) {
  T* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)));
  return DeviceArray<T>(memory);
}

template<class T>
PinnedArray<T> pinned_array(std::size_t count) {
  T* memory = nullptr;
  check(cudaMallocHost(&memory, count * sizeof(T)));
  return PinnedArray<T>(memory);
}

/// A card's copy of a vector. Its memory only grows.
template<class T>
class DeviceVector {
 public:
  [[nodiscard]] T* data() const { return items_.get(); }

  /// What it held may be lost.
  void reserve(std::size_t count) {
    if (count > room_) items_ = device_array<T>(room_ = std::bit_ceil(count));
  }

  /// Returns where they are, or null if there are none.
  T* upload(std::vector<T> const& items, cudaStream_t stream) {
    if (items.empty()) return nullptr;
    reserve(items.size());
    copy(data(), items.data(), items.size(), stream);
    return data();
  }

  void download(std::vector<T>& items, cudaStream_t stream) const {
    copy(items.data(), data(), items.size(), stream);
  }

 private:
  static void copy(T* to, T const* from, std::size_t count, cudaStream_t stream) {
    check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream));
    check(cudaStreamSynchronize(stream));
  }

  DeviceArray<T> items_;
  std::size_t room_ = 0;
};

inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return Stream(stream);
}

}  // namespace shower::cuda
