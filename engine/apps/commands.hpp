#pragma once

#include <filesystem>

#include "geometry/navigation/navigator_choice.hpp"
#include "geometry/overlaps/overlaps.hpp"
#include "io/gdml/options.hpp"

/// The commands of `shower-sim`. Each prints its result to standard output.
namespace shower {

struct CheckOptions {
  OverlapSearch search;
  bool no_overlaps = false;
  bool json = false;
};

int run_command(std::filesystem::path const& input_path);
/// Returns the exit code. If this rank fails, it ends them all.
int run_mpi_command(std::filesystem::path const& input_path);
void trace_command(std::filesystem::path const& geometry_path, GdmlOptions const& gdml,
                   std::filesystem::path const& rays_path, bool with_materials,
                   Navigator navigator);
/// Prints a geometry's counts, memory and overlaps. Returns false if it found an overlap.
bool check_command(std::filesystem::path const& geometry_path, GdmlOptions const& gdml,
                   CheckOptions const& options);
void info_command();
void keys_command(bool as_schema);

}  // namespace shower
