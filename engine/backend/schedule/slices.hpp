#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "transport/problem.hpp"
#include "transport/source/events.hpp"

namespace shower {

/// Gives each event in turn, as an `EventDealer` has dealt it, and then none.
using EventStream = std::function<std::optional<Event>()>;

/// Consecutive primaries.
struct Batch {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

/// Whole events that are transported together. A run holds up to three slices at a time, so its
/// memory does not grow with its length.
struct Slice {
  /// What a stream says of an event besides its primaries.
  struct Label {
    std::int64_t number;
    double weight;
    std::uint64_t first;  ///< Its first primary's index in the run.
    std::vector<std::pair<int, ParticleCount>> not_simulated;
  };

  std::uint64_t first = 0;  ///< Its first primary's index in the run.
  std::uint64_t primaries = 0;
  std::uint64_t first_event = 0;
  std::uint64_t events = 0;
  double energy = 0;  ///< Of all its primaries.
  double highest_energy = 0;
  bool last = true;
  double usual_energy = 0;  ///< A gun's.

  // For events from a stream.
  std::vector<Primary> list;
  std::vector<double> weights;  ///< By event: relative. Empty if they are all equal.
  std::vector<Label> labels;
  bool ends_dose_batch = false;

  /// Adds a primary to the event that `events` is about to count.
  void add(Primary const& primary) {
    list.emplace_back(primary).event = static_cast<std::uint32_t>(events);
    ++primaries;
    energy += primary.energy;
    highest_energy = math::max(highest_energy, primary.energy);
  }

  /// Makes it the slice that a `Source` on the host reads.
  template<class Source>
  void lend_to(Source& source) const {
    source.first = first;
    source.list = list.empty() ? nullptr : list.data();
    source.weights = weights.empty() ? nullptr : weights.data();
  }

  [[nodiscard]] double mean_energy() const {
    return list.empty() ? usual_energy : energy / static_cast<double>(primaries);
  }

  /// What its rows are likely to be in proportion to.
  [[nodiscard]] double bulk() const {
    return static_cast<double>(primaries + 1) *
           (1 + (primaries > 0 ? mean_energy() : 0) / (20 * units::MeV));
  }

  /// The index in the run at which one of its events starts, or with `events` at which it ends.
  [[nodiscard]] std::uint64_t start_of(std::uint64_t event) const;
  /// How many of its events have no primary at or after this index.
  [[nodiscard]] std::uint64_t events_before(std::uint64_t index) const;
  /// Some of its events, as a slice of their own.
  [[nodiscard]] Slice part(std::uint64_t begin, std::uint64_t end) const;
};

/// How a run is cut. None of it changes a tally.
struct Slicing {
  bool keeps_events = false;
  bool has_dose = false;
  bool has_weights = false;
  /// The CPU threads of all ranks, or as many as do the work of their GPUs.
  std::uint64_t cores = 1;
  /// If it returns true, a stream is read no further.
  std::function<bool()> is_abandoned{};
  std::uint64_t first_event = 0;
  std::uint64_t ranks = 1;

  /// About how much the rows of a slice's events may take.
  [[nodiscard]] std::uint64_t row_bytes() const;
};

/// Cuts a run into slices. A gun's run is one, unless it keeps rows of each event.
class Slicer {
 public:
  /// Without a stream, the primaries are the beam's.
  Slicer(Beam beam, EventStream stream, Slicing slicing);

  /// Throws `InputError` if an event has too much energy for its deposits or its dose to be summed.
  /// `row_bytes` is what rows took of late for a unit of `Slice::bulk`, if that is known.
  Slice next(std::optional<double> row_bytes = {});

 private:
  struct Limits {
    std::uint64_t events;
    double bulk;
  };

  [[nodiscard]] Limits limits(std::optional<double> row_bytes) const;
  void fill_from_gun(Slice& slice, Limits limits) const;
  void fill_from_stream(Slice& slice, Limits limits) const;

  Beam beam_;
  EventStream stream_;
  Slicing slicing_;
  std::uint64_t primaries_ = 0;
  std::uint64_t events_ = 0;
  std::uint64_t last_events_ = 0;
};

}  // namespace shower
