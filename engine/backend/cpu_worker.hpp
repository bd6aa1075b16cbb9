#pragma once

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

/// Transports primaries on the calling thread, each shower depth first, until its share is done.
/// Returns how many it took.
std::uint64_t transport_on_cpu(World const& world, CpuShare share, Primaries& primaries,
                               Totals& totals);

/// The same for the primaries of `slice`, in the set-up's precision.
std::uint64_t transport_on_cpu(Setup const& setup, Slice const& slice, CpuShare share,
                               Primaries& primaries, Totals& totals);

}  // namespace shower
