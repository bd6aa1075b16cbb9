#pragma once

#include "backend/steps/row_arena.hpp"

namespace shower {

/// The rows of some primaries and of their offspring, which wait on a card in the order in which
/// Geant4 will ask for them (`winding.hpp`).
struct Tape {
  std::unique_ptr<RowArena::Loan> room;
  std::uint32_t size = 0;             ///< More than the room if they did not fit, and are lost.
  std::vector<std::uint32_t> starts;  ///< The row of each primary.
};

/// Brings rows from a card to pinned memory, in the order asked, while its thread goes on.
class RowLine {
 public:
  RowLine() = default;
  RowLine(RowLine const&) = delete;
  RowLine& operator=(RowLine const&) = delete;
  /// It waits for what is under way.
  virtual ~RowLine() = default;

  virtual void start(std::span<TrackRow const> rows, TrackRow* to) = 0;
  virtual void wait() = 0;
};

/// Reads tapes for one thread, through two windows: one is read while the rows that follow come to
/// the other. So the host's memory depends neither on a shower's size, nor on how many wait.
class TapeReader {
 public:
  TapeReader(std::unique_ptr<RowArena::Loan> windows, std::unique_ptr<RowLine> line)
      : memory_(std::move(windows)), line_(std::move(line)) {}

  /// The row of a primary or of a step, in any order. It and its secondaries are valid until the
  /// next call.
  TrackRow const& at(Tape const& tape, std::uint32_t row) {
    if (!open_.has(tape, row)) [[unlikely]] {
      turn_to(tape, row);
    }
    std::uint32_t const place = row - open_.first;
    // What a card has written is not in this core's cache.
    if (place + ahead + 2 < open_.count) {
      auto const* const bytes = reinterpret_cast<char const*>(open_.rows + place + ahead);
      for (int line = 0; line < 3; ++line) __builtin_prefetch(bytes + 64 * line);
    }
    return open_.rows[place];
  }

  /// Before a tape ends, or is filled anew.
  void forget(Tape const& tape);

 private:
  static constexpr std::uint32_t ahead = 12;

  struct Window {
    Tape const* tape = nullptr;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    TrackRow* rows = nullptr;

    [[nodiscard]] bool has(Tape const& other, std::uint32_t row) const {
      return tape == &other && row - first < count;
    }
  };

  [[nodiscard]] std::uint32_t window_rows() const {
    return static_cast<std::uint32_t>(memory_->rows().size() / 2);
  }

  void turn_to(Tape const& tape, std::uint32_t row);
  void send_for(Tape const& tape, std::uint32_t first, std::uint32_t most);
  void open_coming();

  std::unique_ptr<RowArena::Loan> memory_;
  std::unique_ptr<RowLine> line_;
  Window open_{.rows = memory_->rows().data()};
  Window coming_{.rows = open_.rows + window_rows()};
};

}  // namespace shower
