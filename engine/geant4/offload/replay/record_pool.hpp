#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <utility>

#include "backend/steps/step_record.hpp"

namespace shower::g4 {

/// One thread's records. Each serves again once nothing holds it.
class RecordPool {
  struct Entry {
    explicit Entry(std::vector<Entry*>& home) : spare(&home) {}

    /// Apart, so that a hold's end is small enough to be inlined.
    __attribute__((noinline)) void release() {
      most_rows = std::max<std::size_t>(most_rows, record.size());
      record.clear();
      spare->push_back(this);
    }

    StepRecord record;
    std::size_t most_rows = 0;
    int holders = 0;
    std::vector<Entry*>* spare;
  };

 public:
  /// Like a `shared_ptr`, without its atomic operations.
  class Hold {
   public:
    Hold() = default;
    explicit Hold(Entry* entry) : entry_(entry) {
      if (entry_ != nullptr) ++entry_->holders;
    }
    Hold(Hold const& other) : Hold(other.entry_) {}
    Hold(Hold&& other) noexcept : entry_(std::exchange(other.entry_, nullptr)) {}
    Hold& operator=(Hold other) noexcept {
      std::swap(entry_, other.entry_);
      return *this;
    }
    ~Hold() {
      if (entry_ != nullptr && --entry_->holders == 0) entry_->release();
    }

    explicit operator bool() const { return entry_ != nullptr; }
    StepRecord& operator*() const { return entry_->record; }

   private:
    Entry* entry_ = nullptr;
  };

  /// Large and small ones are kept apart, or in time they would all be large.
  Hold take(bool large) {
    std::vector<Entry*>& spare = spare_[large ? 1 : 0];
    if (spare.empty()) return Hold(&entries_.emplace_back(spare));
    Hold hold(spare.back());
    spare.pop_back();
    return hold;
  }

  /// Frees them all if none is held and they have grown large, as in an unusual event.
  void thin_out() {
    constexpr std::size_t most_kept = 1 << 16;
    std::size_t rows = 0;
    for (Entry const& entry : entries_) {
      if (entry.holders > 0) return;
      rows += entry.most_rows;
    }
    if (rows <= most_kept) return;
    entries_.clear();
    spare_ = {};
  }

 private:
  std::deque<Entry> entries_;
  std::array<std::vector<Entry*>, 2> spare_;
};

}  // namespace shower::g4
