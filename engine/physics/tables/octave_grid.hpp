#pragma once

#include <cstdint>

#include "core/single_math.hpp"

namespace shower {

/// A grid of 2^Bits equal cells in each octave, so that a number's own bits are its place in it.
/// Cells are numbered over all doubles; a table keeps the number of its first.
template<int Bits>
struct OctaveGrid {
  static constexpr int cells_per_octave = 1 << Bits;

  HOST_DEVICE static int cell(double x) { return math::detail::high_word(x) >> (20 - Bits); }

  template<Single Real>
  HOST_DEVICE static int cell(Real x) {
    return (math::bit_cast<std::int32_t>(x) >> (23 - Bits)) + octave(-127);
  }

  /// For positive numbers.
  template<Wide Real>
  HOST_DEVICE static auto cell(Real x) {
    return x.bits() >> (52 - Bits);
  }

  /// The cell that begins at 2^exponent.
  HOST_DEVICE static constexpr int octave(int exponent) { return (1023 + exponent) << Bits; }

  /// How far through its cell `x` lies, in [0, 1).
  HOST_DEVICE static double fraction(double x) {
    std::uint64_t const within = (math::bit_cast<std::uint64_t>(x) << Bits) & mantissa;
    return math::bit_cast<double>(within | 0x3ff0000000000000) - 1;
  }

  template<Single Real>
  HOST_DEVICE static Real fraction(Real x) {
    std::uint32_t const within = (math::bit_cast<std::uint32_t>(x) << Bits) & 0x7fffff;
    return math::bit_cast<Real>(within | 0x3f800000) - 1;
  }

  template<Wide Real>
  HOST_DEVICE static Real fraction(Real x) {
    return Real::from_bits(((x.bits() << Bits) & mantissa) | 0x3ff0000000000000) - 1;
  }

  /// Where a cell begins.
  static double node(int cell) {
    return math::bit_cast<double>(static_cast<std::uint64_t>(cell) << (52 - Bits));
  }

 private:
  static constexpr std::uint64_t mantissa = (std::uint64_t{1} << 52) - 1;
};

/// The interval of `nodes`, which ascend, that holds `x`: the first or last if none does.
template<int Count, class Real>
HOST_DEVICE int find_interval(Real const (&nodes)[Count], Same<Real> x) {
  int low = 0;
  for (int size = Count - 1; size > 1; size -= size / 2) {
    if (nodes[low + size / 2] <= x) low += size / 2;
  }
  return low;
}

}  // namespace shower
