#pragma once

#include <filesystem>

#include "geometry/model.hpp"

namespace shower {

/// Reads a GDML file, gzipped or not. Throws `InputError`, with the file and line, for whatever is
/// wrong or unsupported in the part that the world uses. Warnings go to standard error.
model::Detector read_gdml(std::filesystem::path const& path);

}  // namespace shower
