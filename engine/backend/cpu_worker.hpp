#pragma once

#include <span>

#include "backend/primaries.hpp"
#include "transport/setup.hpp"
#include "transport/totals.hpp"

namespace shower {

/// How one CPU thread takes its share.
struct CpuShare {
  std::uint64_t batch = 1;
  /// After its first batch, it takes none while no more than this many primaries remain.
  std::uint64_t reserve = 0;
};

/// Transports primaries on the calling thread until its share is done. Returns how many it took.
std::uint64_t transport_on_cpu(World const& world, CpuShare share, Primaries& primaries,
                               Totals& totals);

/// The same for the primaries of `slice`, in the set-up's precision.
std::uint64_t transport_on_cpu(Setup const& setup, Slice const& slice, CpuShare share,
                               Primaries& primaries, Totals& totals);

/// A track that another device began.
struct WaitingTrack {
  Track track;
  Action action;
  std::uint32_t event;  ///< Counted from the slice's first, as by `Source::event_of`.
};

/// Follows the tracks and all their offspring to the end, on the calling thread.
void finish_on_cpu(World const& world, std::span<WaitingTrack const> tracks, Totals& totals);

}  // namespace shower
