#pragma once

#include "backend/schedule/executor.hpp"

namespace shower {

/// How one executor takes its share.
struct ExecutorShare {
  std::uint64_t tracks;  ///< To keep in flight.
  std::uint64_t batch;   ///< The most primaries to start in one round.
  /// If not null, `host_threads` finish the last few tracks in this world, which is the executor's
  /// own in host memory.
  World const* host_world = nullptr;
  int host_threads = 1;
};

/// Runs rounds until all primaries have started and the executor's showers have ended. A queue
/// that is nearly full is set aside in host memory for a while, so queues of any size make
/// progress.
void transport_in_rounds(Executor& executor, ExecutorShare share, Primaries& primaries,
                         Totals& totals);

}  // namespace shower
