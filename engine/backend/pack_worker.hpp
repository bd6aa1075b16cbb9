#pragma once

#include "backend/cpu_worker.hpp"
#include "transport/track_lanes.hpp"

/// The CPU's transport in double precision and without dosimetry, which steps charged tracks in
/// packs. These are `transport_on_cpu` and `finish_on_cpu` for such a world.
namespace shower {

std::uint64_t work_in_packs(World const& world, PackStepper stepper, CpuShare share,
                            Primaries& primaries, Totals& totals);

void finish_in_packs(World const& world, PackStepper stepper, std::span<WaitingTrack const> tracks,
                     Totals& totals);

}  // namespace shower
