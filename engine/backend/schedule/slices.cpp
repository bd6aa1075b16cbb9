#include "backend/schedule/slices.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "transport/results/totals.hpp"

namespace shower {
namespace {

// A slice ends with the event that reaches one of these. Each is long against the tail of a slice,
// in which some workers wait for the others: on a core, and for all of a GPU.
constexpr std::uint64_t particles_per_core = 1 << 14;
constexpr std::uint64_t slice_particles = 1 << 18;
constexpr std::uint64_t row_bytes_per_core = 1 << 20;
constexpr std::uint64_t row_bytes_per_rank = 1 << 28;
constexpr std::uint64_t slice_row_bytes = 1 << 30;

/// Until rows have been seen, a slice is a short trial: it allows 64 hits for a unit of bulk.
constexpr double guessed_row_bytes = 64 * sizeof(ChannelHit);
/// A few events may all have been empty.
constexpr std::uint64_t most_growth = 256;

/// Half of what the 64 bits of a hit, or the 63 of a dose cell, hold.
constexpr double most_kept_energy = 0x1p63 / quanta_per_mev;
constexpr double most_dose_energy = most_kept_energy / 2;

void check_event(char const* key, double energy, double limit) {
  if (energy <= limit) return;
  throw InputError("{}: an event of {:.3g} MeV is above the limit of {:.3g} MeV", key, energy,
                   limit);
}

}  // namespace

std::uint64_t Slice::start_of(std::uint64_t event) const {
  if (event == events) return first + primaries;
  return labels.empty() ? first + event * (primaries / events) : labels[event].first;
}

std::uint64_t Slice::events_before(std::uint64_t index) const {
  if (index >= first + primaries) return events;
  if (labels.empty()) return (index - first) / (primaries / events);
  return std::ranges::upper_bound(labels, index, {}, &Label::first) - labels.begin() - 1;
}

Slice Slice::part(std::uint64_t begin, std::uint64_t end) const {
  Slice part;
  part.first = start_of(begin);
  part.first_event = first_event + begin;
  if (labels.empty()) {
    part.events = end - begin;
    part.primaries = start_of(end) - part.first;
    part.highest_energy = highest_energy;
    part.usual_energy = usual_energy;
    part.energy = static_cast<double>(part.primaries) * highest_energy;
    return part;
  }
  for (std::uint64_t event = begin; event < end; ++event, ++part.events) {
    for (std::uint64_t i = start_of(event); i < start_of(event + 1); ++i) part.add(list[i - first]);
    part.labels.push_back(labels[event]);
    if (!weights.empty()) part.weights.push_back(weights[event]);
  }
  return part;
}

std::uint64_t Slicing::row_bytes() const {
  return std::min({row_bytes_per_core * cores, row_bytes_per_rank * ranks, slice_row_bytes});
}

Slicer::Slicer(Beam beam, EventStream stream, Slicing slicing)
    : beam_(std::move(beam)),
      stream_(std::move(stream)),
      slicing_(std::move(slicing)),
      primaries_(stream_ ? 0 : slicing_.first_event * beam_.per_event),
      events_(slicing_.first_event) {}

Slice Slicer::next(std::optional<double> row_bytes) {
  Slice slice;
  slice.first = primaries_;
  slice.first_event = events_;
  stream_ ? fill_from_stream(slice, limits(row_bytes)) : fill_from_gun(slice, limits(row_bytes));
  primaries_ += slice.primaries;
  events_ += last_events_ = slice.events;
  return slice;
}

Slicer::Limits Slicer::limits(std::optional<double> row_bytes) const {
  std::uint64_t const events = std::min(particles_per_core * slicing_.cores, max_slice_events);
  if (!slicing_.keeps_events) return {events, HUGE_VAL};
  return {std::min(events, row_bytes ? most_growth * (last_events_ + 1) : events / 64),
          static_cast<double>(slicing_.row_bytes()) /
              std::max(row_bytes.value_or(guessed_row_bytes), 1e-9)};
}

void Slicer::fill_from_gun(Slice& slice, Limits limits) const {
  auto const per_event = static_cast<double>(beam_.per_event);
  std::uint64_t const left = slicing_.first_event + beam_.events - events_;
  slice.events = left;
  slice.usual_energy = beam_.usual_energy();
  if (slicing_.keeps_events) {
    check_event("primaries", per_event * (beam_.energy + 2 * electron_mass<>), most_kept_energy);
    slice.primaries = beam_.per_event * limits.events;
    double const fitting =
        std::min(limits.bulk / slice.bulk(), 1.0) * static_cast<double>(limits.events);
    std::uint64_t const most = std::max(static_cast<std::uint64_t>(fitting), slicing_.ranks);
    // Nothing runs while the last is written, so they shrink: each about as fast as the one before
    // can be written meanwhile.
    if (6 * left > most) slice.events = std::min(most, left - left / 5 * 2);
  }
  slice.primaries = slice.events * beam_.per_event;
  slice.energy = static_cast<double>(slice.primaries) * beam_.energy;
  slice.highest_energy = beam_.energy;
  slice.last = slice.events == left;
}

void Slicer::fill_from_stream(Slice& slice, Limits limits) const {
  auto const has_room = [&] {
    return slice.events < slicing_.ranks ||
           (slice.events < limits.events && slice.bulk() < limits.bulk);
  };
  std::uint64_t const most_particles =
      std::min(particles_per_core * slicing_.cores, slice_particles);
  std::uint64_t particles = 0;
  while (particles < most_particles && has_room() && slice.energy < energy_between_drains &&
         !slice.ends_dose_batch && !(slicing_.is_abandoned && slicing_.is_abandoned())) {
    std::optional<Event> const event = stream_();
    if (!event) return;
    slice.labels.push_back({event->number,
                            event->weight,
                            slice.first + slice.primaries,
                            {event->not_simulated.begin(), event->not_simulated.end()}});
    if (slicing_.has_weights) slice.weights.push_back(event->relative_weight);
    double const before = slice.energy;
    for (Primary const& primary : event->primaries) slice.add(primary);
    if (slicing_.keeps_events) check_event("primaries", slice.energy - before, most_kept_energy);
    if (slicing_.has_dose) check_event("dose", slice.energy - before, most_dose_energy);
    slice.ends_dose_batch = slicing_.has_dose && event->ends_dose_batch;
    particles += event->primaries.size() + event->not_simulated.size();
    ++slice.events;
  }
  slice.last = false;
}

}  // namespace shower
