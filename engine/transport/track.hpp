#pragma once

#include <cstdint>

#include "core/particle.hpp"
#include "geometry/navigation/single_location.hpp"
#include "physics/action_table.hpp"
#include "physics/scattering/urban_path.hpp"
#include "transport/features.hpp"

namespace shower {

/// The state that every particle has between actions.
template<class Real>
struct alignas(16) BasicTrack : LocationIn<Real> {
  Particle particle;
  std::uint8_t group;    ///< Of its primary: see `group_count`.
  std::uint16_t stalls;  ///< Chords and crossings since it last made progress; or see `Watch`.
  Real energy;           ///< Kinetic.
  Real paths;            ///< Mean free paths to the next candidate for an interaction.
  std::uint64_t stream;  ///< Its place in the random numbers.
  ScatteringLimits limits;
};
using Track = BasicTrack<double>;

static_assert(sizeof(Track) == 96 && sizeof(BasicTrack<float>) == 80);

/// A single-precision track comes back from double unchanged.
template<class To, class From>
HOST_DEVICE BasicTrack<To> track_cast(BasicTrack<From> const& track) {
  BasicTrack<To> result{{},
                        track.particle,
                        track.group,
                        track.stalls,
                        static_cast<To>(track.energy),
                        static_cast<To>(track.paths),
                        track.stream,
                        track.limits};
  set_location<To>(result, widened(track));
  return result;
}

/// What a track has besides, in a run whose `Features::columns` ask for it. A secondary starts with
/// its parent's.
struct TrackColumns {
  std::uint32_t event = 0;  ///< Counted from its slice's first.
  /// Its last step took it across a boundary, and then scattered it to face that again.
  std::uint32_t faces_back = 0;
  double weight = 1;         ///< Over the largest.
  double time = 0;           ///< In seconds, from the start of its event.
  std::uint64_t id = 0;      ///< Random bits, the same on every device.
  std::uint64_t parent = 0;  ///< Its `id`; 0 for a primary.
  std::uint32_t row = 0;     ///< Its last `TrackRow`.
};

inline constexpr int column_field_count = 7;

/// Calls `visit(number, column, field)` for the fields of some columns.
template<Columns Chosen, class Holder, class Visit>
HOST_DEVICE void for_each_field(Holder& track, Visit const& visit) {
  if constexpr ((Chosen & event_column) != 0) visit(0, event_column, track.event);
  if constexpr ((Chosen & weight_column) != 0) visit(1, weight_column, track.weight);
  if constexpr ((Chosen & time_column) != 0) visit(2, time_column, track.time);
  if constexpr ((Chosen & lineage_column) != 0) visit(3, lineage_column, track.id);
  if constexpr ((Chosen & lineage_column) != 0) visit(4, lineage_column, track.parent);
  if constexpr ((Chosen & turn_column) != 0) visit(5, turn_column, track.faces_back);
  if constexpr ((Chosen & row_column) != 0) visit(6, row_column, track.row);
}

template<class Real>
struct BasicFullTrack : BasicTrack<Real>, TrackColumns {};
using FullTrack = BasicFullTrack<double>;

template<class Real, Columns Chosen>
using TrackWith = std::conditional_t<Chosen == 0, BasicTrack<Real>, BasicFullTrack<Real>>;

/// A copy in another precision, or with other columns.
template<class Real, Columns Chosen, class From>
HOST_DEVICE TrackWith<Real, Chosen> copy_of(From const& track) {
  if constexpr (Chosen == 0) {
    return track_cast<Real>(track);
  } else if constexpr (std::is_base_of_v<TrackColumns, From>) {
    return {track_cast<Real>(track), track};
  } else {
    return {track_cast<Real>(track), {}};
  }
}

HOST_DEVICE Action first_action(Particle particle) {
  return (charged_particles & only(particle)) != 0 ? Action::charged_interior
                                                   : Action::photon_flight;
}

}  // namespace shower
