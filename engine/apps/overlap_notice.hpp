#pragma once

#include "geometry/model.hpp"

namespace shower {

/// Looks for the overlaps that could change a run's result, warns of them, and keeps them in the
/// detector for that result.
void note_overlaps(model::Detector& detector);

}  // namespace shower
