#pragma once

#include "transport/masses/cell_masses.hpp"
#include "transport/results/dose_tally.hpp"

namespace shower {

/// Adds a finished mesh to `scores`: to the digest, and as the map and the curve that are asked
/// for.
void score_dose(DoseTally const& tally, model::Detector const& detector, DoseRequest const& request,
                Weighing const& weighing, Scores& scores);

}  // namespace shower
