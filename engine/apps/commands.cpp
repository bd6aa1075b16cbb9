#include "apps/commands.hpp"

#include <fmt/format.h>

#include <chrono>

#include "apps/messages.hpp"
#include "apps/progress.hpp"
#include "backend/run.hpp"
#include "geometry/geometry.hpp"
#include "geometry/trace.hpp"
#include "io/deposit_file.hpp"
#include "io/event_file.hpp"
#include "io/gdml.hpp"
#include "io/input.hpp"
#include "io/rays.hpp"
#include "io/result.hpp"

namespace shower {
namespace {

RunReport run_with_files(model::Detector const& detector, Input const& input) {
  EventFlow flow;
  std::optional<EventFile> events;
  if (input.problem.events)
    flow.events = [&file = events.emplace(*input.problem.events)] { return file.next(); };
  std::optional<DepositFile> deposits;
  if (input.problem.deposits) {
    flow.keep_deposit = [&file = deposits.emplace(input.problem.deposits->file, detector)](
                            EventDeposit const& deposit) { file.write(deposit); };
  }
  Progress progress(input.problem.events ? 0 : input.problem.beam.primaries());
  RunReport report = run(
      detector, input.problem, input.options,
      [&](std::uint64_t started, double seconds) { progress.update(started, seconds); }, flow);
  if (deposits) deposits->finish();
  return report;
}

}  // namespace

void run_command(std::filesystem::path const& input_path) {
  auto const start = std::chrono::steady_clock::now();
  Input const input = read_input(input_path);
  model::Detector const detector = read_gdml(input.geometry);
  std::chrono::duration<double> const reading = std::chrono::steady_clock::now() - start;
  RunReport const report = run_with_files(detector, input);
  warn_of_losses(report);
  fmt::print("{}\n", format_result(input, detector, report, reading.count(), available_cores()));
}

void trace_command(std::filesystem::path const& geometry_path,
                   std::filesystem::path const& rays_path, bool with_materials,
                   Navigator navigator) {
  model::Detector const detector = read_gdml(geometry_path);
  std::vector<Ray> const rays = read_rays(rays_path);
  Geometry const geometry(detector, navigator);
  for (Ray const& ray : rays) {
    fmt::print("{}\n", format_ray(ray, trace(geometry, ray.position, unit(ray.direction)), detector,
                                  with_materials));
  }
}

void info_command() { fmt::print("{}\n", format_info()); }

}  // namespace shower
