#include "backend/slices.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "transport/totals.hpp"

namespace shower {
namespace {

// A slice ends with the event that reaches one of these. Each is long against the tail of a slice
// on a GPU.
constexpr std::uint64_t slice_primaries = 1 << 18;
constexpr std::uint64_t slice_events = 1 << 20;
constexpr double slice_energy_with_deposits = 0x1p27 * units::MeV;

/// Half of what a hit's 64 bits hold.
constexpr double most_kept_energy = 0x1p63 / quanta_per_mev;

}  // namespace

Slicer::Slicer(Beam beam, EventStream stream, bool keeps_deposits)
    : beam_(std::move(beam)), stream_(std::move(stream)), keeps_deposits_(keeps_deposits) {}

Slice Slicer::next() {
  Slice slice;
  slice.first = primaries_;
  slice.first_event = events_;
  stream_ ? fill_from_stream(slice) : fill_from_gun(slice);
  primaries_ += slice.primaries;
  events_ += slice.events;
  return slice;
}

void Slicer::check_event(double energy) const {
  if (keeps_deposits_ && energy > most_kept_energy) {
    throw InputError("deposits: an event of {:.3g} MeV is above the limit of {:.3g} MeV", energy,
                     most_kept_energy);
  }
}

void Slicer::fill_from_gun(Slice& slice) const {
  auto const per_event = static_cast<double>(beam_.per_event);
  check_event(per_event * (beam_.energy + 2 * electron_mass<>));
  slice.events = beam_.events - events_;
  if (keeps_deposits_) {
    auto const fitting =
        static_cast<std::uint64_t>(slice_energy_with_deposits / (per_event * beam_.energy));
    slice.events = std::min({slice.events, fitting + 1, slice_events});
  }
  slice.primaries = slice.events * beam_.per_event;
  slice.energy = static_cast<double>(slice.primaries) * beam_.energy;
  slice.highest_energy = beam_.energy;
  slice.last = events_ + slice.events == beam_.events;
}

void Slicer::fill_from_stream(Slice& slice) const {
  double const full = keeps_deposits_ ? slice_energy_with_deposits : energy_between_drains;
  while (slice.primaries < slice_primaries && slice.events < slice_events && slice.energy < full) {
    std::optional<Event> const event = stream_();
    if (!event) return;
    double const before = slice.energy;
    for (Primary primary : event->primaries) {
      primary.number = slice.first + slice.primaries;
      slice.add(primary);
    }
    check_event(slice.energy - before);
    for (auto const& [code, count] : event->not_simulated) slice.not_simulated[code] += count;
    slice.event_numbers.push_back(event->number);
    ++slice.events;
  }
  slice.last = false;
}

}  // namespace shower
