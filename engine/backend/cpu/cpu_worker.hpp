#pragma once

#include <span>

#include "backend/schedule/primaries.hpp"
#include "backend/steps/step_record.hpp"
#include "transport/packs/track_lanes.hpp"
#include "transport/setup.hpp"

namespace shower {

/// How one CPU thread takes its share.
struct CpuShare {
  std::uint64_t batch = 1;
  /// After its first batch, it takes none while no more than this many primaries remain.
  std::uint64_t reserve = 0;
  PackStepper stepper = usable_steppers().front();
};

/// Transports primaries of `slice` on the calling thread, in the set-up's precision, until its
/// share is done. Returns how many it took.
std::uint64_t transport_on_cpu(Setup const& setup, Slice const& slice, CpuShare share,
                               Primaries& primaries, Totals& totals);

/// A track that another device began.
struct WaitingTrack {
  FullTrack track;
  Action action;
};

/// Follows the tracks and all their offspring to the end, on the calling thread.
void finish_on_cpu(World const& world, std::span<WaitingTrack const> tracks, Totals& totals);

/// Records steps on one thread. It keeps its memory, so that a small batch costs little.
///
/// A large shower is recorded in *parts*, so that its rows stay in the cache, and take little
/// memory: of a batch that has more energy than a part, the hard secondaries are put off. The steps
/// are the same however a shower is parted.
class CpuRecorder {
 public:
  CpuRecorder(Setup const& setup, double part_energy,
              PackStepper stepper = usable_steppers().front());
  ~CpuRecorder();

  /// Fills the record anew.
  void record(std::span<Primary const> tracks, StepRecord& steps);
  /// The same for tracks that other records have put off.
  void record(std::span<FullTrack const> tracks, StepRecord& steps);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace shower
