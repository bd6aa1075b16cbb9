#pragma once

#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

#include "transport/results/track_row.hpp"

namespace shower {

/// The steps of some primaries and of their offspring. Its memory serves again and again.
class StepRecord {
 public:
  using Memory = std::shared_ptr<TrackRow[]>;

  [[nodiscard]] TrackRow& operator[](std::uint32_t row) const { return rows_.get()[row]; }
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::uint32_t capacity() const { return capacity_; }

  /// It keeps only a little memory, and none that it has borrowed.
  void clear();
  /// It has these rows until it is cleared.
  void borrow(Memory rows, std::uint32_t count);

  std::uint32_t add() {
    if (size_ == capacity_) [[unlikely]] {
      grow();
    }
    return size_++;
  }

  /// Keeps a secondary that has the newest row, and whose steps are for another record.
  void put_off(FullTrack const& track) { put_off_.push_back(track); }
  [[nodiscard]] std::span<FullTrack const> put_off() const { return put_off_; }

  /// Makes the links below. The primaries' indices count from `first_primary`.
  void link(std::size_t primaries, std::size_t first_primary = 0);

  // Each gives a row, or `no_index`. They are the same on every device, though the rows' order is
  // not.
  [[nodiscard]] std::uint32_t start_of(std::size_t primary) const { return starts_[primary]; }
  [[nodiscard]] std::uint32_t next_step(std::uint32_t row) const { return links_[row].next; }
  /// Of a step, its first secondary; of a secondary, the next of that step.
  [[nodiscard]] std::uint32_t next_secondary(std::uint32_t row) const { return links_[row].branch; }

  /// The track that begins at this row, if it was put off.
  [[nodiscard]] FullTrack const* put_off_at(std::uint32_t row) const;

 private:
  struct Link {
    std::uint32_t next;
    std::uint32_t branch;
  };

  void grow();

  Memory rows_;
  bool is_borrowed_ = false;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
  std::vector<Link> links_;
  std::vector<std::uint32_t> starts_;
  std::vector<FullTrack> put_off_;  ///< By row.
};

inline double energy_of(std::span<FullTrack const> tracks) {
  return std::transform_reduce(tracks.begin(), tracks.end(), 0.0, std::plus(),
                               [](FullTrack const& track) { return track.energy; });
}

}  // namespace shower
