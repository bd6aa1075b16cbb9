#include "transport/results/step_record.hpp"

#include <algorithm>
#include <stdexcept>

namespace shower {

void StepRecord::adopt(Memory memory, std::uint32_t capacity) {
  rows_ = std::move(memory);
  capacity_ = capacity;
  size_ = 0;
}

void StepRecord::free_if_oversized() {
  constexpr std::uint32_t always_kept = 1 << 16;
  // Pinning memory again would hold up the card.
  if (!is_pinned && capacity_ > always_kept && capacity_ / 4 > size_) *this = {};
}

void StepRecord::grow() {
  if (capacity_ >= 1U << 30) throw std::length_error("a shower has over a billion steps");
  capacity_ = std::max(2 * capacity_, 256U);
  Memory larger = std::make_shared_for_overwrite<TrackRow[]>(capacity_);
  std::copy_n(rows_.get(), size_, larger.get());
  rows_ = std::move(larger);
  is_pinned = false;
}

void StepRecord::link(std::size_t primaries, std::size_t first_primary) {
  links_.assign(size_, {no_index, no_index});
  starts_.resize(primaries);
  for (std::uint32_t index = size_; index-- > 0;) {
    TrackRow const& row = (*this)[index];
    if (row.kind == TrackRow::step) {
      links_[row.previous].next = index;
    } else if (row.kind == TrackRow::secondary) {
      links_[index].branch = links_[row.previous].branch;
      links_[row.previous].branch = index;
    } else {
      starts_[row.previous - first_primary] = index;
    }
  }
}

}  // namespace shower
