#include "backend/steps/step_record.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace shower {

StepRecord::~StepRecord() {
  clear();
  if (rows_ != nullptr) munmap(rows_, capacity_ * sizeof(TrackRow));
}

void StepRecord::clear() {
  // More than a core usually records at once.
  constexpr std::uint32_t most_kept = 1 << 14;
  if (capacity_ > most_kept) {
    set_capacity(most_kept);
    put_off_ = std::vector<FullTrack>();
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
  set_capacity(std::max(2 * capacity_, 256U));
}

void StepRecord::set_capacity(std::uint32_t rows) {
  std::size_t const bytes = rows * sizeof(TrackRow);
  void* const pages =
      rows_ != nullptr
          ? mremap(rows_, capacity_ * sizeof(TrackRow), bytes, MREMAP_MAYMOVE)
          : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  rows_ = static_cast<TrackRow*>(pages);
  capacity_ = rows;
}

}  // namespace shower
