#pragma once

#include <G4VModularPhysicsList.hh>
#include <functional>

#include "transport/problem.hpp"

namespace shower::g4 {

/// For e-, e+ and photons, the engine's own models in `basic`, and option 4 in `precise`; and on
/// request a hadronic list for the rest. If `offload` is set, each thread calls it to hand those
/// three to the engine.
G4VModularPhysicsList* make_physics_list(Problem const& problem, std::function<void()> offload);

}  // namespace shower::g4
