#pragma once

#include "backend/cuda/platform.cuh"

namespace shower::cuda {

/// The first of each pair holds the data, before a sort and after it. The second is spare.
struct SortBuffers {
  std::uint64_t* keys[2];
  std::uint64_t* values[2];
};

/// Sorts by key, with CUB or rocPRIM. With no `scratch`, it only sets how many `bytes` that needs.
cudaError_t sort_pairs(void* scratch, std::size_t& bytes, SortBuffers& buffers, std::uint32_t count,
                       cudaStream_t stream);

}  // namespace shower::cuda
