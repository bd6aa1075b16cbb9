#pragma once

#include "core/pack.hpp"
#include "core/random.hpp"

namespace shower {

/// `Rng` for each lane of a pack. Only the low half of each word of a block counts.
template<>
class WideRng<Pack> {
 public:
  using Words = Pack::Words;
  using Block = std::array<Words, 4>;

  HOST_DEVICE WideRng(std::uint64_t seed, Words family, Words& stream)
      : seed_(seed), family_(family), stream_(stream) {}

  /// Advances only the streams that are `wanted`.
  HOST_DEVICE Block next(Pack::Mask wanted = true) {
    Words const count = stream_;
    stream_ = counted(count, wanted);
    return philox<Words>({count, count >> 32, family_, 0}, seed_);
  }

 private:
  std::uint64_t seed_;
  Words family_;
  Words& stream_;
};

}  // namespace shower
