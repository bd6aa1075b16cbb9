#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/particle.hpp"
#include "geometry/navigator.hpp"
#include "physics/urban_path.hpp"

namespace shower {

/// All the state of a particle between actions.
struct alignas(16) Track : Location {
  Particle particle;
  std::uint8_t group;    ///< Of its primary: see `group_count`.
  std::uint16_t stalls;  ///< Chords and crossings since it last made progress.
  double energy;         ///< Kinetic.
  std::uint64_t stream;  ///< Its place in the random numbers.
  double paths;          ///< Mean free paths to the next candidate for an interaction.
  ScatteringLimits limits;
};

static_assert(sizeof(Track) == 96);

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
