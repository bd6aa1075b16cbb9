#include "backend/steps/step_record.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace shower {

void StepRecord::clear() {
  // Several times what a core records at once.
  constexpr std::size_t most_kept = 1 << 17;
  if (capacity_ > most_kept) {
    rows_.reset();
    capacity_ = 0;
  }
  size_ = 0;
  put_off_.clear();
  if (reader_ == nullptr) return;
  std::exchange(reader_, nullptr)->forget(tape_);
  tape_ = {};
}

void StepRecord::adopt(Tape tape, TapeReader& reader) {
  clear();
  tape_ = std::move(tape);
  reader_ = &reader;
}

void StepRecord::begin(std::size_t primaries) {
  clear();
  while (capacity_ < primaries) grow();
  size_ = static_cast<std::uint32_t>(primaries);
}

void StepRecord::grow() {
  if (capacity_ >= 1U << 30) throw std::length_error("a shower has over a billion steps");
  capacity_ = std::max(2 * capacity_, 256U);
  auto larger = std::make_unique_for_overwrite<TrackRow[]>(capacity_);
  std::copy_n(rows_.get(), size_, larger.get());
  rows_ = std::move(larger);
}

}  // namespace shower
