#pragma once

#include <algorithm>
#include <vector>

#include "transport/results/event_rows.hpp"

namespace shower {

/// One CPU thread's hits, summed by key in a hash table with linear probing.
class HostHits {
 public:
  [[nodiscard]] std::size_t size() const { return rows_.size(); }

  void add(ChannelHit const& hit) {
    if (2 * rows_.size() >= places_.size()) [[unlikely]] {
      grow();
    }
    std::uint32_t& place = place_of(hit.key);
    if (place != 0) {
      rows_[place - 1].absorb(hit);
    } else {
      rows_.push_back(hit);
      place = static_cast<std::uint32_t>(rows_.size());
    }
  }

  /// In no order.
  std::vector<ChannelHit> take() {
    std::ranges::fill(places_, 0);
    std::vector<ChannelHit> rows = rows_;
    rows_.clear();
    return rows;
  }

 private:
  std::uint32_t& place_of(std::uint64_t key) {
    std::size_t slot = ChannelHit::slot_of(key, bits_);
    while (places_[slot] != 0 && rows_[places_[slot] - 1].key != key)
      slot = (slot + 1) & (places_.size() - 1);
    return places_[slot];
  }

  __attribute__((noinline)) void grow() {
    places_.assign(std::size_t{1} << ++bits_, 0);
    for (std::uint32_t row = 0; row < rows_.size(); ++row) place_of(rows_[row].key) = row + 1;
  }

  std::vector<ChannelHit> rows_;
  std::vector<std::uint32_t> places_;  ///< Of the rows, from 1.
  int bits_ = 8;
};

}  // namespace shower
