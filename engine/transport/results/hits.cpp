#include "transport/results/hits.hpp"

#include <algorithm>
#include <utility>

namespace shower {

void Hits::add(std::span<ChannelHit const> hits) {
  std::scoped_lock const lock(mutex_);
  hits_.insert(hits_.end(), hits.begin(), hits.end());
  // An event of many primaries hits the same touchables again and again.
  if (hits_.size() > 2 * merged_ + (1 << 22)) merge();
}

std::vector<ChannelHit> Hits::take() {
  std::scoped_lock const lock(mutex_);
  merge();
  merged_ = 0;
  return std::exchange(hits_, {});
}

void Hits::merge() {
  std::ranges::sort(hits_, {}, &ChannelHit::key);
  merged_ = 0;
  for (ChannelHit const hit : hits_) {
    if (merged_ > 0 && hits_[merged_ - 1].key == hit.key) {
      hits_[merged_ - 1].quanta += hit.quanta;
    } else {
      hits_[merged_++] = hit;
    }
  }
  hits_.resize(merged_);
}

}  // namespace shower
