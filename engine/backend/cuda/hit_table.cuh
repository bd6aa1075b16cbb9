#pragma once

#include "backend/cuda/platform.cuh"
#include "transport/results/hits.hpp"

namespace shower::cuda {

/// A stream's hits, in a hash table with linear probing. An empty slot is all zeros, so a slot
/// holds its key plus one.
struct HitTable {
  ChannelHit* slots;  ///< Null if no deposits are kept.
  int bits;           ///< Of a slot's index.

  [[nodiscard]] __host__ __device__ std::uint32_t size() const { return 1U << bits; }
  /// How many slots may be used.
  [[nodiscard]] __host__ __device__ std::uint32_t limit() const { return size() / 4 * 3; }

  /// Returns whether that took a new slot.
  __device__ bool add(std::uint64_t key, std::uint64_t quanta) const {
    using Word = unsigned long long;
    // Fibonacci hashing.
    auto slot = static_cast<std::uint32_t>(key * 0x9e3779b97f4a7c15 >> (64 - bits));
    for (;; slot = (slot + 1) & (size() - 1)) {
      auto* const owner = reinterpret_cast<Word*>(&slots[slot].key);
      Word found = load_coherent(owner);
      if (found == 0) found = atomicCAS(owner, Word{0}, Word{key + 1});
      if (found != 0 && found != key + 1) continue;
      atomicAdd(reinterpret_cast<Word*>(&slots[slot].quanta), Word{quanta});
      return found == 0;
    }
  }
};

}  // namespace shower::cuda
