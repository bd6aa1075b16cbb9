#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "transport/scoring/readout.hpp"

namespace shower {

/// Some of the deposit of one event in one sensitive touchable.
struct ChannelHit {
  std::uint64_t key;
  std::uint64_t quanta;

  /// `event` counts from the start of a slice.
  HOST_DEVICE static std::uint64_t key_of(std::uint32_t event, std::uint64_t channel) {
    return std::uint64_t{event} << channel_bits | channel;
  }

  [[nodiscard]] std::uint64_t event() const { return key >> channel_bits; }
  [[nodiscard]] std::uint64_t channel() const { return key % (std::uint64_t{1} << channel_bits); }
};

/// The hits of a slice of a run, which all workers add to.
class Hits {
 public:
  void add(std::span<ChannelHit const> hits);

  /// Hands over one hit for each key, in their order, and starts afresh.
  std::vector<ChannelHit> take();

 private:
  void merge();

  std::mutex mutex_;
  std::vector<ChannelHit> hits_;
  std::size_t merged_ = 0;  ///< How many of them, from the first, are in order and distinct.
};

}  // namespace shower
