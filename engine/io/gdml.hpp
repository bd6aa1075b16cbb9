#pragma once

#include <filesystem>

#include "geometry/model.hpp"
#include "io/gdml/options.hpp"

namespace shower {

/// Reads a GDML file, gzipped or not. Throws `InputError`, with the file and line, for whatever is
/// wrong or unsupported in the part that the world uses. Warnings go to standard error.
model::Detector read_gdml(std::filesystem::path const& path, GdmlOptions const& options = {});

/// The same, with materials that the file defines or that are NIST's, whether or not it uses them.
/// `asker` begins the message about a name that is neither.
std::pair<model::Detector, std::vector<Material>> read_gdml_and_materials(
    std::filesystem::path const& path, std::vector<std::string> const& names,
    std::string const& asker, GdmlOptions const& options = {});

}  // namespace shower
