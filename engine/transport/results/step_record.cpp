#include "transport/results/step_record.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>
#include <stdexcept>

namespace shower {
namespace {

/// Fewer rows than this come from the heap, and are never given back.
constexpr std::uint32_t few_rows = 1 << 14;

/// Pages of a record's own grow without a second copy, and go back to the system when they are
/// freed. The heap would keep each thread's largest shower.
struct Pages {
  std::size_t bytes;

  void operator()(TrackRow* rows) const {
    if (bytes > 0) munmap(rows, bytes);
  }
};

}  // namespace

void StepRecord::adopt(Memory memory, std::uint32_t capacity) {
  rows_ = std::move(memory);
  capacity_ = capacity;
  size_ = 0;
}

void StepRecord::free_if_oversized() {
  // Pinning memory again would hold up the card.
  if (!is_pinned && capacity_ > few_rows && capacity_ / 4 > size_) *this = {};
}

void StepRecord::grow() {
  if (capacity_ >= 1U << 30) throw std::length_error("a shower has over a billion steps");
  std::uint32_t const capacity = std::max(2 * capacity_, 256U);
  std::size_t const bytes = capacity * sizeof(TrackRow);
  auto* const pages = std::get_deleter<Pages>(rows_);
  Memory larger;
  if (pages == nullptr && capacity <= few_rows) {
    larger = std::make_shared_for_overwrite<TrackRow[]>(capacity);
  } else {
    void* const start = pages != nullptr ? mremap(rows_.get(), pages->bytes, bytes, MREMAP_MAYMOVE)
                                         : mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    if (pages != nullptr) pages->bytes = 0;
    larger = Memory(static_cast<TrackRow*>(start), Pages{bytes});
  }
  if (pages == nullptr) std::copy_n(rows_.get(), size_, larger.get());
  rows_ = std::move(larger);
  capacity_ = capacity;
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
