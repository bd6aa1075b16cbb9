#pragma once

#include <span>
#include <vector>

#include "transport/results/event_rows.hpp"
#include "transport/scoring/readout.hpp"

namespace shower {

/// Consecutive events that are finished, with all their rows in order.
struct EventBlock {
  struct Label {
    std::int64_t number;  ///< As its file gives it.
    double weight;
    double energy;  ///< Kinetic, of its primaries.
  };

  std::uint64_t first = 0;   ///< Counted over the run.
  std::uint64_t origin = 0;  ///< The event from which the rows count theirs.
  std::vector<Label> events{};
  std::vector<ChannelHit> hits{};
  std::vector<CrossingRow> crossings{};
  Readout const* readout = nullptr;  ///< If deposits are kept. It lasts until the writer is closed.
};

/// Takes a run's events in their order, from one thread at a time.
class EventWriter {
 public:
  EventWriter() = default;
  EventWriter(EventWriter const&) = delete;
  EventWriter& operator=(EventWriter const&) = delete;
  virtual ~EventWriter() = default;

  virtual void write(EventBlock const& block) = 0;
  /// Returns once all is on the disk.
  virtual void close() {}
};

/// What one event left in one touchable. What was not asked for is 0.
struct TouchableHit {
  std::uint64_t event;  ///< Counted over the run.
  std::uint64_t touchable;
  double deposit;
  double visible = 0;
  double time = 0;
};

/// Calls `visit(hit)` for some of a block's `rows`, which hold whole events.
template<class Visit>
void for_each_hit(EventBlock const& block, std::span<ChannelHit const> rows, Visit const& visit) {
  for (auto row = rows.begin(); row != rows.end();) {
    ChannelHit const first = *row++;
    if (first.kind() != ChannelHit::deposit) continue;
    TouchableHit hit{block.origin + first.event(), first.channel(), first.value()};
    for (; row != rows.end() && row->key < first.key + ChannelHit::grid_cell; ++row) {
      (row->kind() == ChannelHit::time ? hit.time : hit.visible) = row->value();
    }
    visit(hit);
  }
}

}  // namespace shower
