#pragma once

#include <G4VModularPhysicsList.hh>
#include <functional>

#include "transport/problem.hpp"

namespace shower::g4 {

/// The engine's physics for e-, e+ and photons, and on request a hadronic list for the rest. If
/// `offload` is set, each thread calls it in place of giving those three their processes.
G4VModularPhysicsList* make_physics_list(PhysicsOptions const& options,
                                         std::function<void()> offload);

}  // namespace shower::g4
