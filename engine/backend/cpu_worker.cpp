#include "backend/cpu_worker.hpp"

#include "backend/depth_first.hpp"
#include "backend/pack_worker.hpp"

namespace shower {
namespace {

template<class Real>
std::uint64_t transport(BasicWorld<Real> const& world, CpuShare share, Primaries& primaries,
                        Totals& totals) {
  using namespace depth_first;
  if (world.has_dosimetry()) return work_with_dosimetry(world, share, primaries, totals);
  if constexpr (Single<Real>) {
    return work<Worker<ExtendedTallies, Real>>(world, share, primaries, totals);
  } else {
    return work_in_packs(world, usable_steppers().front(), share, primaries, totals);
  }
}

}  // namespace

std::uint64_t transport_on_cpu(World const& world, CpuShare share, Primaries& primaries,
                               Totals& totals) {
  return transport(world, share, primaries, totals);
}

std::uint64_t transport_on_cpu(Setup const& setup, Slice const& slice, CpuShare share,
                               Primaries& primaries, Totals& totals) {
  return setup.visit_world([&](auto world) {
    slice.lend_to(world.source);
    return transport(world, share, primaries, totals);
  });
}

void finish_on_cpu(World const& world, std::span<WaitingTrack const> tracks, Totals& totals) {
  using namespace depth_first;
  if (world.has_dosimetry()) return finish_with_dosimetry(world, tracks, totals);
  finish_in_packs(world, usable_steppers().front(), tracks, totals);
}

}  // namespace shower
