#pragma once

#include "geant4/offload/exported_detector.hpp"

namespace shower::g4 {

/// Follows random rays in the engine's navigator and in a new one of Geant4's, whose geometry must
/// be closed. Throws `InputError`, naming the volume and the point, if the engine has misread it.
///
/// The two may also part in an overlap, or where a navigator loses its way. So a stretch on which
/// they differ counts only if each finds its own answer again at the stretch's middle, and they
/// disagree there on a material, or on whether some one volume holds that point.
void check_rays(ExportedDetector const& exported);

}  // namespace shower::g4
