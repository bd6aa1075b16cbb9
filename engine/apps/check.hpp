#pragma once

#include <filesystem>

#include "geometry/overlaps/overlaps.hpp"
#include "io/gdml/options.hpp"

namespace shower {

struct CheckOptions {
  OverlapSearch search;
  bool no_overlaps = false;
  bool json = false;
};

/// Prints a geometry's counts, memory and overlaps. Returns false if it found an overlap.
bool check_command(std::filesystem::path const& geometry_path, GdmlOptions const& gdml,
                   CheckOptions const& options);

}  // namespace shower
