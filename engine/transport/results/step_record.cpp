#include "transport/results/step_record.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace shower {

void StepRecord::clear() {
  // Several times what a core records at once.
  constexpr std::size_t most_kept = 1 << 17;
  if (std::exchange(is_borrowed_, false) || capacity_ > most_kept) {
    rows_.reset();
    capacity_ = 0;
  }
  if (links_.capacity() > std::max<std::size_t>(most_kept, 4 * links_.size())) {
    links_ = std::vector<Link>();
  }
  size_ = 0;
  put_off_.clear();
}

void StepRecord::borrow(Memory rows, std::uint32_t count) {
  rows_ = std::move(rows);
  is_borrowed_ = true;
  size_ = capacity_ = count;
}

void StepRecord::grow() {
  if (capacity_ >= 1U << 30) throw std::length_error("a shower has over a billion steps");
  capacity_ = std::max(2 * capacity_, 256U);
  Memory larger = std::make_shared_for_overwrite<TrackRow[]>(capacity_);
  std::copy_n(rows_.get(), size_, larger.get());
  rows_ = std::move(larger);
}

FullTrack const* StepRecord::put_off_at(std::uint32_t row) const {
  auto const found = std::ranges::lower_bound(put_off_, row, {}, &FullTrack::row);
  return found != put_off_.end() && found->row == row ? &*found : nullptr;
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
