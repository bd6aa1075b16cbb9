#include "backend/cpu_worker.hpp"

#include "backend/depth_first.hpp"

namespace shower {
namespace {

template<class Real>
std::uint64_t transport(BasicWorld<Real> const& world, CpuShare share, Primaries& primaries,
                        Totals& totals) {
  using namespace depth_first;
  if (world.has_dosimetry()) return work_with_dosimetry(world, share, primaries, totals);
  return world.is_extended() ? work<ExtendedTallies>(world, share, primaries, totals)
                             : work<PlainTallies>(world, share, primaries, totals);
}

}  // namespace

std::uint64_t transport_on_cpu(World const& world, CpuShare share, Primaries& primaries,
                               Totals& totals) {
  return transport(world, share, primaries, totals);
}

std::uint64_t transport_on_cpu(Setup const& setup, Slice const& slice, CpuShare share,
                               Primaries& primaries, Totals& totals) {
  return setup.visit_world([&](auto world) {
    world.source.first = slice.first;
    world.source.list = slice.list.empty() ? nullptr : slice.list.data();
    return transport(world, share, primaries, totals);
  });
}

void finish_on_cpu(World const& world, std::span<WaitingTrack const> tracks, Totals& totals) {
  using namespace depth_first;
  if (world.has_dosimetry()) return finish_with_dosimetry(world, tracks, totals);
  return world.is_extended() ? finish<ExtendedTallies>(world, tracks, totals)
                             : finish<PlainTallies>(world, tracks, totals);
}

}  // namespace shower
