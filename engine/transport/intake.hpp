#pragma once

#include <array>
#include <cstdint>

#include "transport/events.hpp"
#include "transport/problem.hpp"
#include "transport/tally.hpp"

namespace shower {

/// What a run's primaries brought in, which its tallies must account for.
struct Intake {
  std::uint64_t primaries = 0;
  std::array<double, group_count> energy{};  ///< Kinetic, by group, less `spectrum_energy_cell`.
  std::array<std::uint64_t, group_count> positrons{};

  Intake() = default;
  explicit Intake(Beam const& beam);

  /// Takes the run's next primary.
  void add(Primary const& primary);

  [[nodiscard]] std::uint64_t members(std::size_t group) const;
};

}  // namespace shower
