#pragma once

#include "io/outputs/run_files.hpp"

namespace shower::g4 {

/// Runs the input in one of Geant4's modes, once in a process. `detector` is the engine's reading
/// of its geometry, which gains its overlaps and the shapes of its stand-ins. What fails on a
/// worker thread ends the process, with a line and an exit code.
RunReport run(Input const& input, model::Detector& detector, RunFiles& files);

std::string version();

}  // namespace shower::g4
