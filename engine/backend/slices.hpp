#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "transport/events.hpp"
#include "transport/problem.hpp"

namespace shower {

/// Gives each event in turn, and then none.
using EventStream = std::function<std::optional<Event>()>;

/// Whole events that are transported together. A run holds one or two slices at a time, so its
/// memory does not grow with its length.
struct Slice {
  std::uint64_t first = 0;  ///< Its first primary's index in the run.
  std::uint64_t primaries = 0;
  std::uint64_t first_event = 0;
  std::uint64_t events = 0;
  double energy = 0;  ///< Of all its primaries.
  double highest_energy = 0;
  bool last = true;

  // For events from a stream.
  std::vector<Primary> list;
  std::vector<std::int64_t> event_numbers;
  std::map<int, ParticleCount> not_simulated;

  /// Adds a primary to the event that `events` is about to count.
  void add(Primary const& primary) {
    list.emplace_back(primary).event = static_cast<std::uint32_t>(events);
    ++primaries;
    energy += primary.energy;
    highest_energy = math::max(highest_energy, primary.energy);
  }

  [[nodiscard]] double mean_energy() const {
    return list.empty() ? highest_energy : energy / static_cast<double>(primaries);
  }
};

/// Cuts a run into slices. A gun's run is one, unless it keeps each event's deposits.
class Slicer {
 public:
  /// Without a stream, the primaries are the beam's.
  Slicer(Beam beam, EventStream stream, bool keeps_deposits);

  /// Throws `InputError` if an event has too much energy for its deposits to be kept.
  Slice next();

 private:
  void fill_from_gun(Slice& slice) const;
  void fill_from_stream(Slice& slice) const;
  void check_event(double energy) const;

  Beam beam_;
  EventStream stream_;
  bool keeps_deposits_;
  std::uint64_t primaries_ = 0;
  std::uint64_t events_ = 0;
};

}  // namespace shower
