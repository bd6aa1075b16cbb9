#pragma once

#include "backend/run.hpp"
#include "transport/setup.hpp"
#include "transport/source/intake.hpp"

/// What a run does for its events, before and after their transport.
namespace shower {

Demands demands_of(model::Detector const& detector, Problem const& problem, EventFlow const& flow,
                   Slice const& first);

/// The part of a slice that one rank has run: the first of the primaries of some of its events.
struct Stretch {
  std::uint64_t begin = 0;  ///< Events, counted from the slice's first.
  std::uint64_t end = 0;
  std::uint64_t primaries = 0;

  /// The end of those of its events that are finished.
  [[nodiscard]] std::uint64_t finished_end(Slice const& slice) const;
};

/// Counts a stretch's events and particles.
void account_for(Slice const& slice, Stretch const& stretch, Beam const& beam,
                 GeometryView const& geometry, Intake& intake, RunReport& report);

}  // namespace shower
