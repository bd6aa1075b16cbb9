#pragma once

#include "transport/results/track_row.hpp"

/// Records each step, for a sink that `records_steps`. Such a sink has:
/// - `add_row(event)`, which gives the index of a new row of that event's;
/// - `row_of_primary(event, index)`: the event's first rows are kept for its primaries, in order;
/// - `row(event, index)`.
namespace shower {

template<class Sink>
inline constexpr bool records_steps = Sink::features.scoring == step_recording;

/// Records the track as it is now. A primary's `row` is at first its index in the slice.
template<class AnyTrack, class Sink>
HOST_DEVICE void add_row(AnyTrack& track, Sink& sink, TrackRow::Kind kind,
                         Action ended_by = Action::charged_interior, double loss = 0,
                         double length = 0) {
  std::uint32_t const previous = track.row;
  track.row = kind == TrackRow::primary ? sink.row_of_primary(track.event, previous)
                                        : sink.add_row(track.event);
  std::int32_t branch = 0;
  if (kind == TrackRow::step) {
    sink.row(track.event, previous).next = track.row;
  } else if (kind == TrackRow::secondary) {
    std::int32_t& newest = sink.row(track.event, previous).branch;
    auto const own = static_cast<std::int32_t>(track.row - previous);
    if (newest != 0) branch = newest - own;
    newest = own;
  }
  sink.row(track.event, track.row) = {track.position,
                                      track.energy,
                                      loss,
                                      track.ancestors,
                                      vec3_cast<float>(track.direction),
                                      static_cast<float>(length),
                                      track.placement,
                                      no_index,
                                      branch,
                                      kind,
                                      track.particle,
                                      ended_by,
                                      false};
}

template<class AnyTrack, class Sink>
HOST_DEVICE TrackRow& last_row(AnyTrack const& track, Sink& sink) {
  return sink.row(track.event, track.row);
}

/// After an interaction of the track whose row was `own`. A secondary may have taken its place.
template<class AnyTrack, class Sink>
HOST_DEVICE void record_outcome(AnyTrack const& track, Sink& sink, std::uint32_t own) {
  sink.row(track.event, own).energy = 0;
  TrackRow& row = last_row(track, sink);
  row.energy = track.energy;
  row.direction = vec3_cast<float>(track.direction);
}

}  // namespace shower
