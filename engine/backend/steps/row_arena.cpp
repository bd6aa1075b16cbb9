#include "backend/steps/row_arena.hpp"

namespace shower {

RowArena::Loan::Loan(RowArena& arena, Slab& slab, std::uint32_t start, std::uint32_t count)
    : arena_(arena), slab_(slab), start_(start), count_(count) {
  slab.loans[start] = start + count;
}

RowArena::Loan::~Loan() {
  std::scoped_lock const lock(arena_.mutex_);
  slab_.loans.erase(start_);
}

void RowArena::Loan::keep(std::uint32_t count) {
  std::scoped_lock const lock(arena_.mutex_);
  count_ = count;
  slab_.loans[start_] = start_ + count;
}

RowArena::RowArena(Allocate allocate, std::uint32_t slab_rows, std::size_t most_slabs)
    : allocate_(std::move(allocate)), slab_rows_(slab_rows), most_slabs_(most_slabs) {
  add_slab();
}

void RowArena::add_slab() {
  slabs_.push_back(std::make_unique<Slab>(Slab{allocate_(slab_rows_), {{slab_rows_, slab_rows_}}}));
}

std::unique_ptr<RowArena::Loan> RowArena::lend(std::uint32_t count) {
  if (count > slab_rows_) return nullptr;
  std::scoped_lock const lock(mutex_);
  for (std::size_t index = 0; index < most_slabs_; ++index) {
    if (index == slabs_.size()) add_slab();
    for (std::uint32_t gap = 0; auto const& [start, end] : slabs_[index]->loans) {
      if (start - gap >= count) return std::make_unique<Loan>(*this, *slabs_[index], gap, count);
      gap = end;
    }
  }
  return nullptr;
}

}  // namespace shower
