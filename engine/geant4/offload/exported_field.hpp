#pragma once

#include "geant4/offload/exported_detector.hpp"
#include "geometry/navigation/touchables.hpp"
#include "transport/problem.hpp"

namespace shower::g4 {

/// Gives the problem Geant4's uniform field, unless it has a map. Returns, by volume, where Geant4
/// has a field; nothing if that is everywhere or nowhere. Throws `InputError` for any other field.
std::vector<Within> export_field(ExportedDetector const& exported, Problem& problem);

}  // namespace shower::g4
