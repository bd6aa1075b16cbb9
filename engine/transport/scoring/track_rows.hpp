#pragma once

#include "transport/results/track_row.hpp"

/// Records each step, for a sink that `records_steps`. Such a sink has:
/// - `add_row(event)`, which gives the index of a new row of that event's;
/// - `row(event, index)`.
namespace shower {

template<class Sink>
inline constexpr bool records_steps = Sink::features.scoring == step_recording;

/// Records the track as it is now.
template<class AnyTrack, class Sink>
HOST_DEVICE void add_row(AnyTrack& track, Sink& sink, TrackRow::Kind kind,
                         Action ended_by = Action::charged_interior, double loss = 0,
                         double length = 0) {
  std::uint32_t const previous = track.row;
  track.row = sink.add_row(track.event);
  sink.row(track.event, track.row) = {track.position,
                                      track.energy,
                                      loss,
                                      track.ancestors,
                                      vec3_cast<float>(track.direction),
                                      static_cast<float>(length),
                                      track.placement,
                                      previous,
                                      0,
                                      kind,
                                      track.particle,
                                      ended_by};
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
