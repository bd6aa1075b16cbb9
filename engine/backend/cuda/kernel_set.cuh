#pragma once

#include "backend/cuda/action_kernels.cuh"
#include "backend/cuda/follow_kernel.cuh"

namespace shower::cuda {

template<class Real, int Set>
KernelSet<Real> kernel_set(PhysicsList list) {
  KernelSet<Real> set{{}, start_primaries<Real, Set>};
  for (int index = 0; index < action_count; ++index) {
    set.shapes[index] = shape_of(static_cast<Action>(index), solids_of<Set>);
    with_action(static_cast<Action>(index), [&](auto kind) {
      constexpr Action action = decltype(kind)::value;
      constexpr auto row = static_cast<int>(action);
      set.actions[index] = list == PhysicsList::basic
                               ? act<row, Real, Set, PhysicsList::basic>
                               : act<row, Real, Set, list_for<action, PhysicsList::precise>>;
    });
  }
  // Its stack is that of all its actions together, which for other solids would take gigabytes.
  if constexpr (!Single<Real> && solids_of<Set> <= Repertoire::simple_solids &&
                !kernel_features[Set].voxels) {
    set.follow = follow_tracks<Real, Set>;
  }
  return set;
}

}  // namespace shower::cuda
