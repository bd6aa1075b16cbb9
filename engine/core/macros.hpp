#pragma once

#include <cassert>

#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#endif

// HOST_DEVICE marks transport code, which is inlined. HOST_DEVICE_CALL marks large or rare pieces
// that stay out of line: a GPU kernel is limited by instruction fetch before it is by arithmetic.
#if defined(__HIPCC__) && !defined(__OPTIMIZE__)
// Inlined but not optimised, a kernel's stack frame passes the limit of AMD's cards.
#define HOST_DEVICE __host__ __device__ inline
#define HOST_DEVICE_CALL __host__ __device__ inline
#elif defined(__CUDACC__) || defined(__HIPCC__)
#define HOST_DEVICE __host__ __device__ inline __attribute__((always_inline))
#define HOST_DEVICE_CALL __host__ __device__ inline __attribute__((noinline))
#elif defined(SHOWER_FREE_INLINING)
#define HOST_DEVICE inline
#define HOST_DEVICE_CALL inline
#else
#define HOST_DEVICE inline __attribute__((always_inline))
#define HOST_DEVICE_CALL inline
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define SHOWER_ON_DEVICE 1
#else
#define SHOWER_ON_DEVICE 0
#endif

/// A contract. Breaking it is a bug, never bad input.
#define EXPECT(condition) assert(condition)
