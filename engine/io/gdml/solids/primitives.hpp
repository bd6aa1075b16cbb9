#pragma once

#include "geometry/model.hpp"
#include "io/gdml/values/defines.hpp"

namespace shower::gdml {

/// Reads a solid that refers to no other, and checks its dimensions. Refuses an unknown tag.
model::Shape read_primitive(Element element, Defines& defines);

}  // namespace shower::gdml
