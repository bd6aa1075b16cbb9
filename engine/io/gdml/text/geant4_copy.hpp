#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "io/gdml/options.hpp"

namespace shower::gdml {

/// The name of a `<physvol>` that takes the place of copies which Geant4 would get wrong.
inline constexpr std::string_view repeated_placeholder = "repeated";

/// Writes a geometry that `read_gdml` has accepted into `folder`, and gives the main file. Geant4
/// opens only these files, which have no gzip, entity, DTD, schema, loop or optical data.
std::filesystem::path copy_for_geant4(std::filesystem::path const& path, GdmlOptions const& options,
                                      std::filesystem::path const& folder);

/// The name of a material in that copy, as results give it.
std::string restored_name(std::string_view name);

}  // namespace shower::gdml
