#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/particle.hpp"
#include "geometry/single_location.hpp"
#include "physics/urban_path.hpp"

namespace shower {

/// All the state of a particle between actions.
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

/// What a track needs next. Each is a small function, and on a GPU a kernel with its own queue.
enum class Action : std::uint8_t {
  charged_interior,  ///< A step that the safety shows to meet no boundary.
  charged_boundary,  ///< Any charged step.
  bremsstrahlung,
  ionisation,
  annihilation,
  photon_flight,
  compton,
  photoelectric,
  pair_production,
  none
};

inline constexpr int action_count = static_cast<int>(Action::none);

/// Names in results, in the order of `Action`.
inline constexpr std::array<std::string_view, action_count> action_names = {
    "charged_interior", "charged_boundary", "bremsstrahlung", "ionisation",     "annihilation",
    "photon_flight",    "compton",          "photoelectric",  "pair_production"};

}  // namespace shower
