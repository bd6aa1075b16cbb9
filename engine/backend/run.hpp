#pragma once

#include <functional>

#include "backend/ranks.hpp"
#include "backend/schedule/slices.hpp"
#include "geometry/model.hpp"
#include "transport/problem.hpp"
#include "transport/results/event_writer.hpp"
#include "transport/results/run_report.hpp"
#include "transport/source/event_dealer.hpp"

namespace shower {

/// In seconds after a run is asked to stop: how long primaries still start, to finish an event.
inline constexpr double stop_grace = 0.5;

/// What flows into and out of a run while it goes on. The caller opens the problem's files.
struct EventFlow {
  EventStream events;  ///< If set, it replaces the problem's gun.
  /// If set, it gets what the problem keeps of every event that is finished, and is then closed.
  EventWriter* writer = nullptr;
  EventSample sample{};  ///< Of `events`.
  /// If set, they share out the events. Only rank 0 writes the events, and gets the whole run's
  /// report.
  Ranks* ranks = nullptr;
  /// Once it returns true, the run ends early with what it has. Any thread may call it.
  std::function<bool()> must_stop{};
};

/// Told now and then how many primaries have started, and the seconds of transport so far.
using ProgressCallback = std::function<void(std::uint64_t started, double seconds)>;

/// Transports the problem's primaries. Throws `InputError` if the request cannot be met: no GPU,
/// more slots than the card holds, a gun outside the world.
RunReport run(model::Detector const& detector, Problem const& problem, RunOptions const& options,
              ProgressCallback const& progress = {}, EventFlow const& flow = {});

/// The CPUs that this process may use.
int available_cores();

}  // namespace shower
