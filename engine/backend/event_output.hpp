#pragma once

#include <future>

#include "backend/event_flow.hpp"
#include "transport/results/sorted_runs.hpp"

namespace shower {

/// Gives one slice's events to a writer while the next is transported.
class EventOutput {
 public:
  EventOutput(Beam const& beam, Setup const& setup, EventWriter& writer)
      : beam_(beam), setup_(setup), writer_(writer) {}

  /// First waits for the slice before, so a slow disk slows the run. Throws what the writer threw.
  void add(Slice slice, std::vector<Stretch> stretches, std::unique_ptr<EventRows> rows);
  void close();

 private:
  void write(Slice const& slice, std::vector<Stretch> const& stretches, EventRows& rows);
  void label(Slice const& slice, std::uint64_t begin, std::uint64_t end);
  void wait();

  Beam const& beam_;
  Setup const& setup_;
  EventWriter& writer_;
  EventBlock block_;
  std::future<void> writing_;  ///< Last, so that it ends first.
};

}  // namespace shower
