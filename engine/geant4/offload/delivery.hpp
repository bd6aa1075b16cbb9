#pragma once

#include "geant4/offload/engine.hpp"

namespace shower::g4 {

/// Gives each deposit to its touchable's sensitive detector, as one step of no length that an
/// electron at rest takes at the touchable's origin.
void deliver(Engine const& engine, std::span<ChannelHit const> deposits);

}  // namespace shower::g4
