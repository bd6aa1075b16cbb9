#include "backend/cpu/cpu_worker.hpp"

#include "backend/cpu/worker.hpp"

namespace shower {

// Each has a file of its own, so that they compile side by side.
extern template class Worker<plain_features, double>;
extern template class Worker<plain_features, float>;
extern template class Worker<hit_features, double>;
extern template class Worker<step_features, double>;
extern template class Worker<all_features, double>;
extern template class Worker<all_features, float>;

std::uint64_t transport_on_cpu(Setup const& setup, Slice const& slice, CpuShare share,
                               Primaries& primaries, Totals& totals) {
  World wide = setup.world();
  slice.lend_to(wide.source);
  return setup.visit_world([&]<class Real>(BasicWorld<Real> world) {
    slice.lend_to(world.source);
    if constexpr (!Single<Real>) {
      if (world.features.scoring != 0 && hit_features.covers(world.features)) {
        return Worker<hit_features, Real>(world, wide, share.stepper)
            .work(share, primaries, totals);
      }
    }
    return plain_features.covers(world.features)
               ? Worker<plain_features, Real>(world, wide, share.stepper)
                     .work(share, primaries, totals)
               : Worker<all_features, Real>(world, wide, share.stepper)
                     .work(share, primaries, totals);
  });
}

void finish_on_cpu(World const& world, std::span<WaitingTrack const> tracks, Totals& totals) {
  Worker<all_features, double>(world, world, usable_steppers().front()).finish(tracks, totals);
}

struct CpuRecorder::State {
  template<class Track>
  void record(std::span<Track const> tracks, StepRecord& steps) {
    // What is put off should be enough to fill packs.
    constexpr double hard_share = 0.1;
    steps.begin(tracks.size());
    worker.record(tracks, steps,
                  energy_of(tracks) > part_energy ? hard_share * part_energy : HUGE_VAL);
  }

  World world;
  double part_energy;
  PackStepper stepper;
  Worker<step_features, double> worker{world, world, stepper};
};

CpuRecorder::CpuRecorder(Setup const& setup, double part_energy, PackStepper stepper)
    : state_(new State{setup.world(), part_energy, stepper}) {}

CpuRecorder::~CpuRecorder() = default;

void CpuRecorder::record(std::span<Primary const> tracks, StepRecord& steps) {
  state_->record(tracks, steps);
}

void CpuRecorder::record(std::span<FullTrack const> tracks, StepRecord& steps) {
  state_->record(tracks, steps);
}

}  // namespace shower
