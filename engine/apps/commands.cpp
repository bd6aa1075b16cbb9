#include "apps/commands.hpp"

#include <fmt/format.h>

#include <chrono>

#include "apps/progress.hpp"
#include "backend/run.hpp"
#include "geometry/geometry.hpp"
#include "geometry/trace.hpp"
#include "io/gdml.hpp"
#include "io/input.hpp"
#include "io/rays.hpp"
#include "io/result.hpp"

namespace shower {
namespace {

RunReport run_with_progress(model::Detector const& detector, Input const& input) {
  Progress progress(input.problem.beam.primaries());
  return run(detector, input.problem, input.options,
             [&](std::uint64_t started, double seconds) { progress.update(started, seconds); });
}

void warn_of_losses(Scores const& scores, Beam const& beam) {
  double const share = scores.lost_energy / (beam.energy * static_cast<double>(beam.primaries()));
  if (share <= 1e-3) return;
  fmt::print(stderr,
             "warning: {} tracks that circled in the field or were stuck were abandoned, with "
             "{:.2f}% of the beam's energy\n",
             scores.lost_tracks, 100 * share);
}

}  // namespace

void run_command(std::filesystem::path const& input_path) {
  auto const start = std::chrono::steady_clock::now();
  Input const input = read_input(input_path);
  model::Detector const detector = read_gdml(input.geometry);
  std::chrono::duration<double> const reading = std::chrono::steady_clock::now() - start;
  RunReport const report = run_with_progress(detector, input);
  warn_of_losses(report.scores, input.problem.beam);
  fmt::print("{}\n", format_result(input, detector, report, reading.count(), available_cores()));
}

void trace_command(std::filesystem::path const& geometry_path,
                   std::filesystem::path const& rays_path) {
  model::Detector const detector = read_gdml(geometry_path);
  std::vector<Ray> const rays = read_rays(rays_path);
  Geometry const geometry(detector);
  for (Ray const& ray : rays) {
    fmt::print("{}\n",
               format_ray(ray, trace(geometry, ray.position, unit(ray.direction)), detector));
  }
}

void info_command() { fmt::print("{}\n", format_info()); }

}  // namespace shower
