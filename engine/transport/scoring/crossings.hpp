#pragma once

#include "core/units.hpp"
#include "geometry/navigation/single_location.hpp"
#include "geometry/navigation/touchables.hpp"
#include "transport/results/event_rows.hpp"
#include "transport/scoring/scorer.hpp"

/// Each particle that enters a chosen volume: its own matter from anywhere, or one of its daughters
/// straight from outside it. This only looks on, so it changes no tally.
namespace shower {

/// The longest step that is only the way back to a boundary.
inline constexpr double longest_return = 1 * units::um;

/// What a logical volume is to the crossings.
struct Screen {
  bool chosen = false;
  bool leads = false;   ///< It is chosen, or holds one that is.
  bool within = false;  ///< A chosen one holds it.
};

/// By volume. Throws `InputError` if a name fits none.
std::vector<Screen> screens_of(model::Detector const& detector,
                               std::vector<std::string> const& names);

struct Crossings {
  static constexpr ScorerRow row{.columns = event_column | time_column | turn_column,
                                 .reads_path = false};

  /// For a charged track that stands on the boundary to `next`. A step scatters at its end, so one
  /// may cross and come straight back. It has then entered neither volume.
  template<class AnyWorld, class AnyTrack, class Sink>
  HOST_DEVICE static void cross(AnyWorld const& world, AnyTrack& track, Location const& next,
                                Vec3d normal, Sink& sink) {
    bool const comes_back = track.faces_back != 0;
    track.faces_back = dot(vec3_cast<double>(track.direction), normal) < 0 ? 1 : 0;
    if (comes_back || track.faces_back != 0) return;
    Location const before = widened(track);
    std::uint32_t const volume = entered(world.geometry, world.screens, before, next);
    if (volume == no_index) return;
    *sink.room_for_crossings(1) = row_for(track, volume, in_world(world.geometry, before), 0);
  }

  /// For a photon that is about to fly so far. Returns false, with nothing kept, if the sink has no
  /// room just now.
  template<class AnyWorld, class AnyTrack, class Sink>
  HOST_DEVICE static bool fly(AnyWorld const& world, AnyTrack const& track, double length,
                              Sink& sink) {
    CrossingRow* rows = nullptr;
    // The first walk counts the rows, and the second fills them in.
    while (true) {
      std::uint32_t const count = walk(world.geometry, world.screens, track, length, rows);
      if (count == 0 || rows != nullptr) return true;
      rows = sink.room_for_crossings(count);
      if (rows == nullptr) return false;
    }
  }

 private:
  HOST_DEVICE static bool is_same(Location const& a, Location const& b) {
    return a.placement == b.placement && a.ancestors == b.ancestors;
  }

  /// The deepest chosen volume that a track enters on its way between two touchables, or
  /// `no_index`.
  HOST_DEVICE static std::uint32_t entered(GeometryView const& geometry, Screen const* screens,
                                           Location before, Location after) {
    std::uint32_t volume = volume_index(geometry, after);
    if (screens[volume].chosen) return is_same(before, after) ? no_index : volume;
    while (!screens[volume].chosen) {
      if (!screens[volume].within) return no_index;
      go_up(geometry, after);
      volume = volume_index(geometry, after);
    }
    // A volume comes after all that it holds.
    while (volume_index(geometry, before) < volume) go_up(geometry, before);
    return is_same(before, after) ? no_index : volume;
  }

  /// A photon stops at no boundary, so its ray is followed again, past all that leads to no screen.
  template<class AnyTrack>
  HOST_DEVICE static std::uint32_t walk(GeometryView const& geometry, Screen const* screens,
                                        AnyTrack const& track, double length, CrossingRow* rows) {
    Location at{exact_ray(geometry, track.position, track.direction), track.ancestors,
                track.placement};
    std::uint32_t count = 0;
    for (double flown = 0;;) {
      while (at.placement != geometry.world &&
             !screens[geometry.placements[at.placement].mother].leads) {
        go_up(geometry, at);
      }
      std::uint32_t const index = volume_index(geometry, at);
      Boundary const boundary = next_boundary(geometry, geometry.volumes[index], at, length - flown,
                                              screens[index].leads);
      flown += boundary.distance;
      if (!(flown <= length)) return count;
      at.position = along(at.position, boundary.distance, at.direction);
      Location const before = at;
      if (!shower::cross(geometry, at, boundary)) return count;
      std::uint32_t const volume = entered(geometry, screens, before, at);
      if (volume == no_index) continue;
      if (rows != nullptr) rows[count] = row_for(track, volume, in_world(geometry, before), flown);
      ++count;
    }
  }

  template<class AnyTrack>
  HOST_DEVICE static CrossingRow row_for(AnyTrack const& track, std::uint32_t volume,
                                         Ray const& ray, double flown) {
    auto const [x, y, z] = ray.position;
    auto const [u, v, w] = ray.direction;
    return {track.event,  track.time + flown * (1 / light_speed),
            track.energy, {x, y, z},
            {u, v, w},    code_of(track.particle),
            volume};
  }
};

}  // namespace shower
