#pragma once

#include <cstdint>
#include <optional>

#include "transport/source/events.hpp"

namespace shower {

/// What a run must know of its file of events before it starts.
struct EventSample {
  std::optional<std::uint64_t> events{};  ///< In one pass. None for a pipe.
  std::uint64_t passes = 1;
  /// The largest magnitude of a weight. None if all weights are equal.
  std::optional<double> largest_weight{};
  std::uint64_t first = 0;  ///< The place in the file of the first that runs.

  /// The events are dealt into this many classes, which are independent samples of their source.
  /// A group's class is its number modulo this; the passes take turns at a class's groups.
  [[nodiscard]] std::size_t classes() const;
};

/// Gives events their groups, random numbers and weights. None of these depends on whether the
/// events run pass by pass, or each with all its passes.
class EventDealer {
 public:
  explicit EventDealer(EventSample const& sample) : sample_(sample) {}

  /// Call it for any events before the sample's first, and then in the order of the run. `place` is
  /// the event's in the file; it and `pass` are from 0.
  void deal(Event& event, std::uint64_t place, std::uint64_t pass);

 private:
  bool ends_dose_batch(Event const& event, std::uint64_t place, std::uint64_t pass);

  EventSample sample_;
  // Of the event that was dealt last.
  std::uint64_t place_ = 0;
  std::uint64_t first_primary_ = 0;  ///< Counted over the file.
  std::uint64_t primaries_ = 0;

  std::uint64_t batch_start_ = 0;  ///< A place.
  double batch_energy_ = 0;
};

}  // namespace shower
