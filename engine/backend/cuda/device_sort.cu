#include "backend/cuda/device_sort.cuh"

#ifdef __HIPCC__
#include <rocprim/device/device_radix_sort.hpp>
#else
#include <cub/device/device_radix_sort.cuh>
#endif

namespace shower::cuda {

cudaError_t sort_pairs(void* scratch, std::size_t& bytes, SortBuffers& buffers, std::uint32_t count,
                       cudaStream_t stream) {
#ifdef __HIPCC__
  rocprim::double_buffer<std::uint64_t> keys(buffers.keys[0], buffers.keys[1]);
  rocprim::double_buffer<std::uint64_t> values(buffers.values[0], buffers.values[1]);
  cudaError_t const status =
      rocprim::radix_sort_pairs(scratch, bytes, keys, values, count, 0, 64, stream);
  buffers = {{keys.current(), keys.alternate()}, {values.current(), values.alternate()}};
#else
  cub::DoubleBuffer<std::uint64_t> keys(buffers.keys[0], buffers.keys[1]);
  cub::DoubleBuffer<std::uint64_t> values(buffers.values[0], buffers.values[1]);
  cudaError_t const status =
      cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, count, 0, 64, stream);
  buffers = {{keys.Current(), keys.Alternate()}, {values.Current(), values.Alternate()}};
#endif
  return status;
}

}  // namespace shower::cuda
