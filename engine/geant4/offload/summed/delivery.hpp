#pragma once

#include "geant4/offload/geometry/exported_detector.hpp"
#include "geant4/offload/summed/engine.hpp"

namespace shower::g4 {

/// Gives each deposit to its touchable's sensitive detector, as one step of no length that an
/// electron at rest takes at the touchable's origin.
void deliver(ExportedDetector const& exported, Engine const& engine,
             std::span<ChannelHit const> deposits);

}  // namespace shower::g4
