#pragma once

#include "backend/steps/tape.hpp"

namespace shower {

/// The steps of some primaries and of their offspring: rows that a core has made, whose memory
/// serves again and again, or a tape on a card.
class StepRecord {
 public:
  StepRecord() = default;
  StepRecord(StepRecord const&) = delete;
  StepRecord& operator=(StepRecord const&) = delete;
  ~StepRecord();

  [[nodiscard]] std::uint32_t start_of(std::size_t primary) const {
    return reader_ != nullptr ? tape_.starts[primary] : static_cast<std::uint32_t>(primary);
  }

  /// The row of a primary or of a step. It and its secondaries are valid until this thread next
  /// reads any record.
  [[nodiscard]] TrackRow const& read(std::uint32_t row) const {
    return reader_ != nullptr ? reader_->at(tape_, row) : rows_[row];
  }

  /// Says that a row will soon be read. A core's are not in the order in which they are read.
  void expect(std::uint32_t row) const {
    if (row >= size_) return;
    __builtin_prefetch(&rows_[row]);
    __builtin_prefetch(&rows_[row].is_at_rest);
  }

  /// The track, if a secondary's `next` says that it was put off.
  [[nodiscard]] FullTrack const* put_off_at(std::uint32_t next) const {
    return next - first_put_off < put_off_.size() ? &put_off_[next - first_put_off] : nullptr;
  }

  [[nodiscard]] std::span<FullTrack const> put_off() const { return put_off_; }

  /// It keeps only a little memory, and none of a card's.
  void clear();

  /// The reader must last until it is cleared.
  void adopt(Tape tape, TapeReader& reader);

  // The rest is for a core that records.

  /// Clears it, and keeps its first rows for the primaries.
  void begin(std::size_t primaries);

  [[nodiscard]] TrackRow& operator[](std::uint32_t row) { return rows_[row]; }
  [[nodiscard]] std::uint32_t size() const { return size_; }

  std::uint32_t add() {
    if (size_ == capacity_) [[unlikely]] {
      grow();
    }
    return size_++;
  }

  /// Keeps a newborn secondary, whose steps are for another record.
  void put_off(FullTrack const& track) {
    rows_[track.row].next = first_put_off + static_cast<std::uint32_t>(put_off_.size());
    put_off_.push_back(track);
  }

 private:
  static constexpr std::uint32_t first_put_off = 1U << 31;

  void grow();
  void set_capacity(std::uint32_t rows);

  /// Pages of their own: what one thread has freed, `malloc` would keep for that thread.
  TrackRow* rows_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
  std::vector<FullTrack> put_off_;
  Tape tape_;
  TapeReader* reader_ = nullptr;  ///< Null unless it has a tape.
};

}  // namespace shower
