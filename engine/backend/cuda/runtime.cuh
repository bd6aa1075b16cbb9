#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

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

inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return Stream(stream);
}

}  // namespace shower::cuda
