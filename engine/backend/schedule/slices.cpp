#include "backend/schedule/slices.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "transport/results/totals.hpp"

namespace shower {
namespace {

// A slice ends with the event that reaches one of these. Each is long against the tail of a slice,
// in which some workers wait for the others: on a core, and for all of a GPU.
constexpr std::uint64_t events_per_core = 1 << 11;
constexpr std::uint64_t particles_per_core = 1 << 14;
constexpr std::uint64_t slice_events = 1 << 20;
constexpr std::uint64_t slice_particles = 1 << 18;
constexpr double slice_energy_with_deposits = 0x1p27 * units::MeV;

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

Slicer::Slicer(Beam beam, EventStream stream, Slicing slicing)
    : beam_(std::move(beam)), stream_(std::move(stream)), slicing_(std::move(slicing)) {}

Slice Slicer::next() {
  Slice slice;
  slice.first = primaries_;
  slice.first_event = events_;
  stream_ ? fill_from_stream(slice) : fill_from_gun(slice);
  primaries_ += slice.primaries;
  events_ += slice.events;
  return slice;
}

std::uint64_t Slicer::most_events() const {
  std::uint64_t const each = slicing_.keeps_deposits ? events_per_core : particles_per_core;
  return std::min(each * slicing_.cores, slice_events);
}

void Slicer::fill_from_gun(Slice& slice) const {
  auto const per_event = static_cast<double>(beam_.per_event);
  slice.events = beam_.events - events_;
  if (slicing_.keeps_deposits) {
    check_event("deposits", per_event * (beam_.energy + 2 * electron_mass<>), most_kept_energy);
    auto const fitting =
        static_cast<std::uint64_t>(slice_energy_with_deposits / (per_event * beam_.energy));
    slice.events = std::min({slice.events, fitting + 1, most_events()});
  }
  slice.primaries = slice.events * beam_.per_event;
  slice.energy = static_cast<double>(slice.primaries) * beam_.energy;
  slice.highest_energy = beam_.energy;
  slice.last = events_ + slice.events == beam_.events;
}

void Slicer::fill_from_stream(Slice& slice) const {
  double const full = slicing_.keeps_deposits ? slice_energy_with_deposits : energy_between_drains;
  std::uint64_t const most_particles =
      std::min(particles_per_core * slicing_.cores, slice_particles);
  std::uint64_t particles = 0;
  while (particles < most_particles && slice.events < most_events() && slice.energy < full &&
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
    if (slicing_.keeps_deposits) check_event("deposits", slice.energy - before, most_kept_energy);
    if (slicing_.has_dose) check_event("dose", slice.energy - before, most_dose_energy);
    slice.ends_dose_batch = slicing_.has_dose && event->ends_dose_batch;
    particles += event->primaries.size() + event->not_simulated.size();
    ++slice.events;
  }
  slice.last = false;
}

}  // namespace shower
