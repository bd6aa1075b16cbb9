#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "transport/results/event_rows.hpp"

namespace shower {

/// Rows that workers hand in, each as runs that are in order, and that come out as one.
template<class Row>
class SortedRuns {
 public:
  /// In order, and with no key twice. `owner` keeps them alive.
  void add(std::span<Row const> rows, std::shared_ptr<void const> owner) {
    std::scoped_lock const lock(mutex_);
    push({rows, std::move(owner)});
    if (runs_.size() >= 512) condense();
  }

  /// In any order, with no key twice.
  void add(std::vector<Row> rows) {
    if (!std::is_sorted(rows.begin(), rows.end())) std::sort(rows.begin(), rows.end());
    std::scoped_lock const lock(mutex_);
    fresh_ += rows.size();
    push(std::move(rows));
    if (fresh_ > size_ / 2 + (1 << 18)) condense();
  }

  // For one thread, once the workers are done.

  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(Row); }

  /// Moves the rows of the events before `end` into `rows`, in order, and one for each key.
  void take_before(std::uint64_t end, std::vector<Row>& rows) {
    rows.clear();
    while (!runs_.empty() && runs_.front().rows.front().event() < end) {
      std::pop_heap(runs_.begin(), runs_.end());
      std::span<Row const>& run = runs_.back().rows;
      Row const* const rival = runs_.size() > 1 ? runs_.front().rows.data() : nullptr;
      auto const last = std::find_if(run.begin() + 1, run.end(), [&](Row const& row) {
        return row.event() >= end || (rival != nullptr && !(row < *rival));
      });
      auto first = run.begin();
      if constexpr (Row::adds_up) {
        if (!rows.empty() && rows.back().absorb(*first)) ++first;
      }
      rows.insert(rows.end(), first, last);
      size_ -= last - run.begin();
      run = {last, run.end()};
      run.empty() ? runs_.pop_back() : std::push_heap(runs_.begin(), runs_.end());
    }
  }

  std::vector<Row> take() {
    std::vector<Row> rows;
    take_before(UINT64_MAX, rows);
    return rows;
  }

 private:
  struct Run {
    std::span<Row const> rows;
    std::shared_ptr<void const> owner;

    /// The heap has the earliest on top.
    bool operator<(Run const& other) const { return other.rows.front() < rows.front(); }
  };

  /// An event of many primaries hits the same touchables again and again.
  void condense() {
    if constexpr (Row::adds_up) push(take());
    fresh_ = 0;
  }

  void push(Run run) {
    if (run.rows.empty()) return;
    size_ += run.rows.size();
    runs_.push_back(std::move(run));
    std::push_heap(runs_.begin(), runs_.end());
  }

  void push(std::vector<Row> rows) {
    auto const owner = std::make_shared<std::vector<Row> const>(std::move(rows));
    push({*owner, owner});
  }

  std::mutex mutex_;
  std::vector<Run> runs_;
  std::size_t size_ = 0;
  std::size_t fresh_ = 0;  ///< Rows since all were last merged.
};

/// Of a slice of a run.
struct EventRows {
  SortedRuns<ChannelHit> hits;
  SortedRuns<CrossingRow> crossings;

  [[nodiscard]] std::size_t bytes() const { return hits.bytes() + crossings.bytes(); }
};

}  // namespace shower
