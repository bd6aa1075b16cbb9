#pragma once

#include "transport/results/track_row.hpp"

namespace shower {

/// Puts one event's rows in the order in which Geant4's stack gives their tracks back: the newest
/// secondary first, and all its offspring before the next. A track has a *block* of its steps, each
/// followed by the rows of its secondaries. A primary's block begins with its own row.
///
/// Each pass is for all rows, in any order or at once, and must end before the next begins.
struct Winding {
  /// What the passes learn of a row. A track goes by the row of its birth.
  struct Note {
    std::uint32_t owner;  ///< The track whose block has this row.
    std::uint32_t place;  ///< In that block.
    // The others are for a birth.
    std::uint32_t own;     ///< The rows of its track's block.
    std::uint32_t family;  ///< With those of all its offspring.
    std::uint32_t offset;  ///< Of its block, from its parent's.
  };

  TrackRow const* rows;
  Note* notes;
  std::uint32_t count;
  /// By primary: `lay_out` gives its family, and `copy` needs the sum of those before it.
  std::uint32_t* primaries;
  TrackRow* tape;

  HOST_DEVICE void measure(std::uint32_t birth) const {
    TrackRow::Kind const kind = rows[birth].kind;
    if (kind == TrackRow::step) return;
    std::uint32_t place = 0;
    auto const take = [&](std::uint32_t row) {
      notes[row].owner = birth;
      notes[row].place = place++;
    };
    if (kind == TrackRow::primary) take(birth);
    for (std::uint32_t step = birth; (step = rows[step].next) != no_index;) {
      take(step);
      for_each_secondary(step, take);
    }
    notes[birth].own = place;
    notes[birth].family = 0;
  }

  /// `add(sum, amount)` is atomic.
  template<class Add>
  HOST_DEVICE void sum_families(std::uint32_t birth, Add add) const {
    if (rows[birth].kind == TrackRow::step) return;
    for (std::uint32_t track = birth;; track = notes[track].owner) {
      add(notes[track].family, notes[birth].own);
      if (is_primary(track)) return;
    }
  }

  HOST_DEVICE void lay_out(std::uint32_t birth) const {
    if (rows[birth].kind == TrackRow::step) return;
    std::uint32_t end = notes[birth].family;
    if (is_primary(birth)) primaries[birth] = end;
    for (std::uint32_t step = birth; (step = rows[step].next) != no_index;) {
      for_each_secondary(step, [&](std::uint32_t child) { end -= notes[child].family; });
      std::uint32_t offset = end;
      for_each_secondary(step, [&](std::uint32_t child) {
        notes[child].offset = offset;
        offset += notes[child].family;
      });
    }
  }

  HOST_DEVICE void copy(std::uint32_t index) const {
    std::uint32_t block = 0;
    std::uint32_t track = notes[index].owner;
    for (; !is_primary(track); track = notes[track].owner) block += notes[track].offset;
    block += primaries[track];
    TrackRow row = rows[index];
    if (row.next != no_index) {
      row.next =
          block + (row.kind == TrackRow::secondary ? notes[index].offset : notes[row.next].place);
    }
    if (row.branch != 0) row.branch = 1;
    tape[block + notes[index].place] = row;
  }

 private:
  [[nodiscard]] HOST_DEVICE bool is_primary(std::uint32_t track) const {
    return notes[track].owner == track;
  }

  /// The newest first.
  template<class Visit>
  HOST_DEVICE void for_each_secondary(std::uint32_t row, Visit visit) const {
    while (rows[row].branch != 0) visit(row += rows[row].branch);
  }
};

}  // namespace shower
