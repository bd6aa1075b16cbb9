#pragma once

/// All that differs between CUDA and HIP. The rest of this folder uses CUDA's names for the
/// runtime, and makes no assumption about a warp's width.

#include <cstdint>
#include <string>

#ifdef __HIPCC__
#include <hip/hip_runtime.h>

#define cudaDeviceProp hipDeviceProp_t
#define cudaErrorInvalidDeviceFunction hipErrorInvalidDeviceFunction
#define cudaErrorNoKernelImageForDevice hipErrorNoBinaryForGpu
#define cudaFreeHost hipHostFree
#define cudaMallocHost hipHostMalloc
#define cudaDeviceSynchronize hipDeviceSynchronize
#define cudaDriverGetVersion hipDriverGetVersion
#define cudaError_t hipError_t
#define cudaEventCreateWithFlags hipEventCreateWithFlags
#define cudaEventDestroy hipEventDestroy
#define cudaEventDisableTiming hipEventDisableTiming
#define cudaEventRecord hipEventRecord
#define cudaEventSynchronize hipEventSynchronize
#define cudaEvent_t hipEvent_t
#define cudaFree hipFree
#define cudaFuncAttributes hipFuncAttributes
#define cudaFuncGetAttributes hipFuncGetAttributes
#define cudaGetDeviceCount hipGetDeviceCount
#define cudaGetDeviceProperties hipGetDeviceProperties
#define cudaGetErrorString hipGetErrorString
#define cudaGetLastError hipGetLastError
#define cudaMalloc hipMalloc
#define cudaMemGetInfo hipMemGetInfo
#define cudaMemcpy hipMemcpy
#define cudaMemcpyAsync hipMemcpyAsync
#define cudaMemcpyDefault hipMemcpyDefault
#define cudaMemcpyHostToDevice hipMemcpyHostToDevice
#define cudaMemsetAsync hipMemsetAsync
#define cudaOccupancyMaxActiveBlocksPerMultiprocessor hipOccupancyMaxActiveBlocksPerMultiprocessor
#define cudaRuntimeGetVersion hipRuntimeGetVersion
#define cudaSetDevice hipSetDevice
#define cudaStreamCreateWithFlags hipStreamCreateWithFlags
#define cudaStreamDestroy hipStreamDestroy
#define cudaStreamNonBlocking hipStreamNonBlocking
#define cudaStreamSynchronize hipStreamSynchronize
#define cudaStream_t hipStream_t
#define cudaSuccess hipSuccess

#define GRID_CONSTANT
// HIP's second bound counts wavefronts on each of a compute unit's four SIMDs, not blocks.
#define LAUNCH_BOUNDS(threads, blocks) \
  __launch_bounds__(threads, ((threads) * (blocks) + 4 * warp_size - 1) / (4 * warp_size))

namespace shower::cuda {

// For device code alone: the host pass does not know the card. ROCm 7 has no macro for the width.
// HIP runs RDNA cards (gfx10 and later) with 32 lanes, and GCN and CDNA ones with 64.
#if defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
inline constexpr int warp_size = 32;
#elif defined(__GFX9__) || !defined(__HIP_DEVICE_COMPILE__)
inline constexpr int warp_size = 64;
#else  // A compiler from before those macros.
inline constexpr int warp_size = __AMDGCN_WAVEFRONT_SIZE;
#endif
using LaneMask = std::uint64_t;

__device__ inline int count_lanes(LaneMask lanes) { return __popcll(lanes); }
__device__ inline int first_lane(LaneMask lanes) {
  return __ffsll(static_cast<long long>(lanes)) - 1;
}
/// A wavefront's lanes run in step, so this only stops the compiler from parting them.
__device__ inline void sync_warp() { __builtin_amdgcn_wave_barrier(); }
__device__ inline LaneMask ballot(bool vote) { return __ballot(vote); }

/// HIP 5 cannot compile `__syncthreads_count` without optimisation.
__device__ inline int count_in_block(bool vote) {
  __shared__ int counts[1024 / warp_size];
  counts[threadIdx.x / warp_size] = count_lanes(ballot(vote));
  __syncthreads();
  int sum = 0;
  for (unsigned warp = 0; warp < blockDim.x / warp_size; ++warp) sum += counts[warp];
  __syncthreads();
  return sum;
}

__device__ inline std::uint32_t shuffle(LaneMask /*lanes*/, std::uint32_t value, int lane) {
  return __shfl(value, lane);
}

/// Roughly, and modulo 2^32. On RDNA 2 and 3 `clock()` has only 20 bits, which a slow step
/// outlasts, so those take the 100 MHz clock that every wavefront shares, as if at 2 GHz.
__device__ inline std::uint32_t cycle_count() {
#if defined(__GFX10__) || defined(__GFX11__)
  return 20 * static_cast<std::uint32_t>(wall_clock64());
#else
  return static_cast<std::uint32_t>(clock());
#endif
}

__device__ inline LaneMask lanes_together() { return __ballot(true); }

template<int Bits>
__device__ LaneMask lanes_with_same(LaneMask together, unsigned value) {
  LaneMask same = together;
  for (int bit = 0; bit < Bits; ++bit) {
    LaneMask const set = __ballot(value >> bit & 1);
    same &= value >> bit & 1 ? set : ~set;
  }
  return same;
}

template<class T>
__device__ T load_uncached(T const* from) {
  return *from;
}
template<class T>
__device__ void store_uncached(T* to, T value) {
  *to = value;
}
template<class T>
__device__ T load_coherent(T const* from) {
  return __atomic_load_n(from, __ATOMIC_RELAXED);
}

__device__ inline void add_to_sum(unsigned long long* sum, std::uint64_t amount) {
  atomicAdd(sum, amount);
}

/// The runtime gives each kernel the stack that it needs.
inline cudaError_t reserve_stack(std::size_t /*bytes*/) { return cudaSuccess; }

/// Without the features that follow a colon.
inline std::string architecture_of(cudaDeviceProp const& card) {
  std::string const name = card.gcnArchName;
  return name.substr(0, name.find(':'));
}

inline std::string option_to_build_for(cudaDeviceProp const& card) {
  return "-DSHOWERBENCH_HIP=" + architecture_of(card);
}

inline std::string version_text(int version) {
  return std::to_string(version / 10'000'000) + "." + std::to_string(version / 100'000 % 100);
}

}  // namespace shower::cuda

#else
#include <cuda_runtime.h>

#define GRID_CONSTANT __grid_constant__
#define LAUNCH_BOUNDS(threads, blocks) __launch_bounds__(threads, blocks)

namespace shower::cuda {

inline constexpr int warp_size = 32;
using LaneMask = std::uint32_t;

__device__ inline int count_lanes(LaneMask lanes) { return __popc(lanes); }
__device__ inline int first_lane(LaneMask lanes) { return __ffs(lanes) - 1; }
/// All the warp's lanes call these two.
__device__ inline void sync_warp() { __syncwarp(); }
__device__ inline LaneMask ballot(bool vote) { return __ballot_sync(~0U, vote); }
/// All the block's threads call this, and wait for each other.
__device__ inline int count_in_block(bool vote) { return __syncthreads_count(vote); }

/// The `value` of one of `lanes`, which all call this.
__device__ inline std::uint32_t shuffle(LaneMask lanes, std::uint32_t value, int lane) {
  return __shfl_sync(lanes, value, lane);
}

__device__ inline std::uint32_t cycle_count() { return static_cast<std::uint32_t>(clock()); }

__device__ inline LaneMask lanes_together() { return __activemask(); }

/// Of the lanes that are here `together`. `value` has at most `Bits` bits.
template<int Bits>
__device__ LaneMask lanes_with_same(LaneMask together, unsigned value) {
  return __match_any_sync(together, value);
}

/// These two leave the first-level cache to the tables.
template<class T>
__device__ T load_uncached(T const* from) {
  return __ldcg(from);
}
template<class T>
__device__ void store_uncached(T* to, T value) {
  __stcg(to, value);
}
/// Sees what other blocks' atomic operations have written.
template<class T>
__device__ T load_coherent(T const* from) {
  return __ldcg(from);
}

/// An atomic addition that sends no answer back.
__device__ inline void add_to_sum(unsigned long long* sum, std::uint64_t amount) {
  asm volatile("red.global.add.u64 [%0], %1;" ::"l"(__cvta_generic_to_global(sum)), "l"(amount));
}

/// For each thread that the card can hold. The default is 1 KiB.
inline cudaError_t reserve_stack(std::size_t bytes) {
  return cudaDeviceSetLimit(cudaLimitStackSize, bytes);
}

inline std::string architecture_of(cudaDeviceProp const& card) {
  return "sm_" + std::to_string(10 * card.major + card.minor);
}

inline std::string option_to_build_for(cudaDeviceProp const& card) {
  return "-DCMAKE_CUDA_ARCHITECTURES=" + architecture_of(card).substr(3);
}

inline std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

}  // namespace shower::cuda

#endif
