#pragma once

#include <array>
#include <cstdint>

#include "physics/action_table.hpp"

namespace shower {

/// How many tracks wait for each action.
using QueueSizes = std::array<std::uint32_t, action_count>;

/// How many of its waiting tracks an action may take, so that no queue overflows whatever they do.
/// A track that needs the same action again stays in its lane, so at most `lanes` come back.
HOST_DEVICE std::uint32_t safe_count(PhysicsList list, Action action, QueueSizes const& sizes,
                                     std::uint32_t capacity, std::uint32_t lanes) {
  std::uint32_t count = sizes[static_cast<int>(action)];
  for (int index = 0; index < action_count; ++index) {
    auto const output = static_cast<Action>(index);
    std::uint32_t const room = capacity - sizes[index];
    auto const each = static_cast<std::uint32_t>(yield(list, action, output));
    if (each > 0 && (output != action || room < lanes)) count = math::min(count, room / each);
  }
  return count;
}

/// The most tracks that any action leaves in one queue.
HOST_DEVICE int highest_yield(PhysicsList list) {
  int highest = 1;
  for (int index = 0; index < action_count; ++index) {
    for (Action const to : {Action::charged_interior, Action::photon_flight}) {
      highest = math::max(yield(list, static_cast<Action>(index), to), highest);
    }
  }
  return highest;
}

/// The least room in a queue that a photon may need.
HOST_DEVICE std::uint32_t room_for_photons(QueueSizes const& sizes, std::uint32_t capacity) {
  std::uint32_t fullest = 0;
  for (int index = 0; index < action_count; ++index) {
    if (is_for_photons(static_cast<Action>(index))) fullest = math::max(fullest, sizes[index]);
  }
  return capacity - fullest;
}

/// Whether a photon may go on from this process. Among boxes its next flight costs less than a turn
/// in a queue, so the process's kernel takes that too.
HOST_DEVICE constexpr bool scatters_photons(Action action) {
  return is_for_photons(action) && action != Action::photon_flight &&
         yield(PhysicsList::basic, action, Action::photon_flight) > 0;
}

/// What the tracks in flight count for, besides their number. A photon that waits to scatter again
/// shares its queue with those that the leptons make in the round. Without room for both, photons
/// pile up until they must be parked on the host.
inline std::uint32_t crowding(QueueSizes const& sizes) {
  return math::min(sizes[ActionTable::index_of<Compton>],
                   sizes[static_cast<int>(Action::charged_interior)]);
}

/// Whether a round should run an action. The leptons' or the photons' actions wait while they have
/// few of the tracks: their kernels would take nearly as long as for many more.
inline bool has_turn(Action action, QueueSizes const& sizes) {
  std::uint64_t all = 0;
  std::uint64_t own = 0;
  for (int index = 0; index < action_count; ++index) {
    all += sizes[index];
    if (is_for_photons(static_cast<Action>(index)) == is_for_photons(action)) {
      own += sizes[index];
    }
  }
  return 8 * own >= all;
}

}  // namespace shower
