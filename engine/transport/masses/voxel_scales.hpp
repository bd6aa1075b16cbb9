#pragma once

#include "geometry/dissection/piece.hpp"
#include "transport/masses/parts.hpp"

namespace shower {

/// Add the exact mass of the voxels in a region of the phantom's box. `frame` leads into the box's.
void weigh_voxels(model::Detector const& detector, dissection::Frame const& frame,
                  dissection::Piece const& piece, MassParts& parts);
void weigh_voxels(model::Detector const& detector, dissection::Frame const& frame,
                  Bounds const& box, MassParts& parts);

}  // namespace shower
