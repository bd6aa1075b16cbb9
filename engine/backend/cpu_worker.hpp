#pragma once

#include "backend/primaries.hpp"
#include "transport/totals.hpp"
#include "transport/world.hpp"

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

}  // namespace shower
