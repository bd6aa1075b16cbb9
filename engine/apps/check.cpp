#include "apps/commands.hpp"
#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "io/gdml.hpp"
#include "io/result/check_report.hpp"
#include "io/result/host.hpp"

namespace shower {

bool check_command(std::filesystem::path const& geometry_path, GdmlOptions const& gdml,
                   CheckOptions const& options) {
  if (double const tolerance = options.search.tolerance; !(tolerance >= 1e-7 && tolerance <= 1e3)) {
    throw InputError("--tolerance must be from 1e-07 to 1000 cm, not {:g}", tolerance);
  }
  Stopwatch const stopwatch;
  model::Detector const detector = read_gdml(geometry_path, gdml);
  CheckReport report{take_census(detector), stopwatch.seconds(), peak_resident_bytes(),
                     options.search, std::nullopt};
  if (!options.no_overlaps) report.overlaps = find_overlaps(detector, options.search);
  fmt::print("{}\n", (options.json ? format_check_json : format_check_table)(report, detector));
  return !report.overlaps || report.overlaps->found.empty();
}

}  // namespace shower
