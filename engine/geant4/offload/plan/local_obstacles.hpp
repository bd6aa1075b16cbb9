#pragma once

#include "geant4/offload/geometry/exported_detector.hpp"
#include "geant4/offload/plan/host_processes.hpp"

namespace shower::g4 {

/// By volume: what Geant4 does there that the engine does not, other than physics and fields; or
/// nothing. With `regions`, the engine is to take only those.
std::vector<std::string> local_obstacles(ExportedDetector const& exported,
                                         HostProcesses const& host,
                                         std::vector<std::string> const& regions);

}  // namespace shower::g4
