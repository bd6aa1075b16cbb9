#pragma once

#include <utility>
#include <vector>

#include "transport/results/event_rows.hpp"

namespace shower {

/// One CPU thread's hits, summed by key in a hash table with linear probing.
class HostHits {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }

  void add(ChannelHit const& hit) {
    if (!slots_[ChannelHit::slot_of(hit.key, bits_)].absorb(hit)) [[unlikely]] {
      probe(hit);
    }
  }

  /// In no order.
  std::vector<ChannelHit> take() {
    std::vector<ChannelHit> rows;
    rows.reserve(std::exchange(size_, 0));
    for (ChannelHit& slot : slots_) {
      if (slot.key != empty.key) rows.push_back(std::exchange(slot, empty));
    }
    return rows;
  }

 private:
  static constexpr ChannelHit empty{UINT64_MAX, 0};

  __attribute__((noinline)) void probe(ChannelHit hit) {
    std::size_t slot = ChannelHit::slot_of(hit.key, bits_);
    for (; slots_[slot].key != empty.key; slot = (slot + 1) & (slots_.size() - 1)) {
      if (slots_[slot].absorb(hit)) return;
    }
    slots_[slot] = hit;
    if (4 * ++size_ < slots_.size()) return;
    std::vector<ChannelHit> const rows = take();
    slots_.resize(std::size_t{1} << ++bits_, empty);
    for (ChannelHit const& row : rows) probe(row);
  }

  int bits_ = 6;
  std::vector<ChannelHit> slots_ = std::vector(std::size_t{1} << bits_, empty);
  std::size_t size_ = 0;
};

}  // namespace shower
