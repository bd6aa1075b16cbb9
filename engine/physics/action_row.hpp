#pragma once

#include <string_view>

#include "core/particle.hpp"
#include "core/random.hpp"
#include "physics/kinematics.hpp"

namespace shower {

/// What a relaxing atom emits. Only a Geant4 program's own choice is less than all.
struct RelaxationRule {
  bool photons = true;    ///< Without them it emits nothing.
  bool electrons = true;  ///< Without them, as in Geant4, a cascade ends where it would emit one.
  bool below_cuts = true;

  bool operator==(RelaxationRule const&) const = default;
};

/// What a track needs next: a row of `ActionTable`. On a GPU each is a kernel with its own queue.
enum class Action : std::uint8_t;

/// The most tracks, its own included, that one interaction leaves. The queues rely on it.
struct Yields {
  int charged = 0;
  int photons = 0;
};

struct ActionRow {
  std::string_view name{};
  std::string_view geant4_name{};  ///< Of a process. Empty for a move.
  Particles takes = 0;             ///< Charged ones or photons, but not both.
  Particles makes = 0;             ///< The kinds of its secondaries.
  Yields yields{};
  /// If not empty, the process is off unless `physics.NAME` is true, and this describes that key.
  std::string_view option{};

  [[nodiscard]] constexpr bool is_move() const { return geant4_name.empty(); }
};

}  // namespace shower
