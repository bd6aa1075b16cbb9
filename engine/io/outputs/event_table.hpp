#pragma once

#include "io/hdf5/writer.hpp"
#include "transport/problem.hpp"
#include "transport/results/event_writer.hpp"

namespace shower {

using Reals = hdf5::Column<double>;
using Wholes = hdf5::Column<std::int64_t>;
using Texts = hdf5::Column<std::string>;

/// A bound on the events' places in a run.
inline std::uint64_t last_event(Problem const& problem) {
  return problem.events ? UINT64_MAX : problem.first_event + problem.beam.events;
}

/// The group `events`, with a row for each.
class EventTable {
 public:
  explicit EventTable(hdf5::Writer& file) : file_(file) {}

  void add(EventBlock const& block) {
    auto event = static_cast<std::int64_t>(block.first);
    for (EventBlock::Label const& label : block.events) {
      event_.add(event++);
      number_.add(label.number);
      weight_.add(label.weight);
      energy_.add(label.energy);
    }
  }

 private:
  hdf5::Writer& file_;
  Wholes event_{file_, "events/event"};
  Wholes number_{file_, "events/number"};
  Reals weight_{file_, "events/weight"};
  Reals energy_{file_, "events/energy"};
};

}  // namespace shower
