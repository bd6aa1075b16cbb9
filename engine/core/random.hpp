#pragma once

#include <cstdint>

#include "core/philox.hpp"
#include "core/single_math.hpp"

namespace shower {

/// Counter-based random numbers. The key is the run's seed. The counter belongs to the track and
/// descends from its parent's, so no number depends on where or when a track is transported.
class Rng {
 public:
  using Block = PhiloxBlock;

  /// `stream` is the track's counter, which each draw advances.
  HOST_DEVICE Rng(std::uint64_t seed, std::uint32_t family, std::uint64_t& stream)
      : seed_(seed), family_(family), stream_(stream) {}

  /// The stream stays where it is if the numbers are not `wanted`.
  HOST_DEVICE Block next(bool wanted = true) {
    std::uint64_t const count = stream_;
    stream_ += wanted ? 1 : 0;
    return philox({low(count), low(count >> 32), family_, 0}, seed_);
  }

  /// Returns `draw(rng)`, for a function that is not inlined. Given this generator, it would know
  /// the address of the track, and a GPU would then keep all of that in memory.
  template<class Draw>
  HOST_DEVICE auto lend(Draw const& draw) {
    std::uint64_t stream = stream_;
    Rng lent(seed_, family_, stream);
    auto const result = draw(lent);
    stream_ = stream;
    return result;
  }

  /// A start for a new stream, far from this and every other (the SplitMix64 finaliser).
  HOST_DEVICE std::uint64_t branch() {
    std::uint64_t bits = (stream_++ ^ seed_) + 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

 private:
  HOST_DEVICE static std::uint32_t low(std::uint64_t bits) {
    return static_cast<std::uint32_t>(bits);
  }

  std::uint64_t seed_;
  std::uint32_t family_;
  std::uint64_t& stream_;
};

template<class Real>
class WideRng;

template<class Real>
using RngFor = std::conditional_t<Wide<Real>, WideRng<Real>, Rng>;

/// (bits + 1/2) / 2^32, in the open interval (0, 1). Near 0 a float keeps all the bits too.
template<class Real = double>
HOST_DEVICE Real to_uniform(WholeFor<Real, std::uint32_t> bits) {
  // As the low word of 2^20, the bits count in units of 2^-32.
  constexpr std::uint64_t high = 0x4130000000000000;
  constexpr double shift = 0x1p20 - 0x1p-33;
  if constexpr (Single<Real>) {
    return math::fma(static_cast<float>(bits), 0x1p-32F - 0x1p-56F, 0x1p-33F);
  } else if constexpr (Wide<Real>) {
    return Real::from_bits(join_halves(high, bits)) - shift;
  } else {
    return math::bit_cast<double>(high | std::uint64_t{bits}) - shift;
  }
}

/// Of the low 32 bits, which are all that count.
template<class Word>
HOST_DEVICE Word swap_halves(Word word) {
  return word << 16 | (word >> 16 & 0xffff);
}

/// A uniform number that a place in a stream gives besides its own, without being used up.
HOST_DEVICE double aside(std::uint64_t seed, std::uint64_t stream) {
  return to_uniform(static_cast<std::uint32_t>(Rng(~seed, 0, stream).branch()));
}

template<class Real>
struct Uniform4 {
  Real a;
  Real b;
  Real c;
  Real d;
};

/// Numbers come four at a time, at fixed places in the code, so that GPU lanes draw together.
template<class Real>
HOST_DEVICE Uniform4<Real> uniform4(RngFor<Real>& rng, MaskFor<Real> wanted = true) {
  auto const bits = rng.next(wanted);
  return {to_uniform<Real>(bits[0]), to_uniform<Real>(bits[1]), to_uniform<Real>(bits[2]),
          to_uniform<Real>(bits[3])};
}

}  // namespace shower
