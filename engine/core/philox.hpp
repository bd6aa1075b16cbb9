#pragma once

#include <array>
#include <cstdint>

#include "core/macros.hpp"

namespace shower {

using PhiloxBlock = std::array<std::uint32_t, 4>;

HOST_DEVICE std::uint64_t multiply_low(std::uint32_t a, std::uint32_t b) {
#ifdef __CUDA_ARCH__
  // Left to itself, nvcc multiplies in 64 bits, and adds a zero to each high word.
  std::uint64_t product = 0;
  asm("mul.wide.u32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
  return product;
#else
  return std::uint64_t{a} * b;
#endif
}

/// Philox-4x32 with 7 rounds, the fewest that pass BigCrush (Salmon et al., 2011, section 4.3).
/// Only the low 32 bits of a `Word` count.
template<class Word = std::uint32_t>
HOST_DEVICE std::array<Word, 4> philox(std::array<Word, 4> counter, std::uint64_t key) {
  auto key_low = static_cast<std::uint32_t>(key);
  auto key_high = static_cast<std::uint32_t>(key >> 32);
  for (int round = 0; round < 7; ++round) {
    auto const left = multiply_low(Word(0xd2511f53), counter[0]);
    auto const right = multiply_low(Word(0xcd9e8d57), counter[2]);
    counter = {static_cast<Word>(right >> 32) ^ counter[1] ^ key_low, static_cast<Word>(right),
               static_cast<Word>(left >> 32) ^ counter[3] ^ key_high, static_cast<Word>(left)};
    key_low += 0x9e3779b9;
    key_high += 0xbb67ae85;
  }
  return counter;
}

}  // namespace shower
