#pragma once

#include <array>
#include <cstdint>

#include "core/macros.hpp"

namespace shower {

using PhiloxBlock = std::array<std::uint32_t, 4>;

/// Philox-4x32 with 7 rounds, the fewest that pass BigCrush (Salmon et al., 2011, section 4.3).
HOST_DEVICE PhiloxBlock philox(PhiloxBlock counter, std::uint64_t key) {
  auto key_low = static_cast<std::uint32_t>(key);
  auto key_high = static_cast<std::uint32_t>(key >> 32);
  for (int round = 0; round < 7; ++round) {
    std::uint64_t const left = std::uint64_t{0xd2511f53} * counter[0];
    std::uint64_t const right = std::uint64_t{0xcd9e8d57} * counter[2];
    counter = {static_cast<std::uint32_t>(right >> 32) ^ counter[1] ^ key_low,
               static_cast<std::uint32_t>(right),
               static_cast<std::uint32_t>(left >> 32) ^ counter[3] ^ key_high,
               static_cast<std::uint32_t>(left)};
    key_low += 0x9e3779b9;
    key_high += 0xbb67ae85;
  }
  return counter;
}

}  // namespace shower
