#pragma once

#include "geometry/model.hpp"
#include "io/input/input.hpp"

namespace shower {

/// Reads an input's geometry, with its phantom if it has one. Throws `InputError`.
model::Detector read_detector(Input const& input);

}  // namespace shower
