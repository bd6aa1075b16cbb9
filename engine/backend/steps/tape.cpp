#include "backend/steps/tape.hpp"

#include <algorithm>
#include <stdexcept>

namespace shower {

void TapeReader::forget(Tape const& tape) {
  for (Window* const window : {&open_, &coming_}) {
    if (window->tape == &tape) window->tape = nullptr;
  }
}

void TapeReader::turn_to(Tape const& tape, std::uint32_t row) {
  if (coming_.has(tape, row)) open_coming();
  if (!open_.has(tape, row)) {
    // The thread waits for these, so they are few: enough to last until the next have come.
    send_for(tape, row, window_rows() / 4);
    open_coming();
    if (open_.count == 0) throw std::length_error("a step has too many secondaries");
  }
  if (std::uint32_t const end = open_.first + open_.count; end < tape.size) {
    send_for(tape, end, window_rows());
  }
}

void TapeReader::send_for(Tape const& tape, std::uint32_t first, std::uint32_t most) {
  coming_ = {&tape, first, std::min(most, tape.size - first), coming_.rows};
  line_->start(tape.room->rows().subspan(first, coming_.count), coming_.rows);
}

void TapeReader::open_coming() {
  line_->wait();
  std::swap(open_, coming_);
  coming_.tape = nullptr;
  if (open_.first + open_.count == open_.tape->size) return;
  // The last step may lack some of its secondaries, so it is left to the next window.
  do --open_.count;
  while (open_.rows[open_.count].kind == TrackRow::secondary && open_.count > 0);
}

}  // namespace shower
