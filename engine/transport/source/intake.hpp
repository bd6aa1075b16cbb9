#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "transport/problem.hpp"
#include "transport/scoring/tally.hpp"
#include "transport/source/event_dealer.hpp"

namespace shower {

template<class T>
using ByGroup = std::array<T, group_count>;

/// What a run's primaries brought in, which its tallies must account for.
struct Intake {
  std::uint64_t primaries = 0;
  ByGroup<std::uint64_t> members{};
  // These three count each primary with its event's relative weight.
  ByGroup<double> size{};
  ByGroup<double> energy{};  ///< Kinetic, less `spectrum_energy_cell`.
  ByGroup<double> positrons{};

  /// A gun's members of each kind of particle.
  std::vector<ByGroup<std::uint64_t>> kinds;
  /// None for a gun.
  std::optional<EventSample> sample;

  /// Takes some consecutive primaries of the engine's gun.
  void add(Beam const& beam, std::uint64_t first, std::uint64_t count);
  void add(std::size_t group, Particle particle, double kinetic_energy, double weight = 1);
  /// For a gun's primary that the call above took.
  void add_kind(std::size_t group, std::size_t kind, std::uint64_t count = 1);

  [[nodiscard]] bool is_weighted() const { return sample && sample->largest_weight; }
  [[nodiscard]] double total_size() const;
};

}  // namespace shower
