#include "apps/commands.hpp"

#include <fmt/format.h>

#include <chrono>

#include "apps/messages.hpp"
#include "apps/mpi.hpp"
#include "apps/progress.hpp"
#include "backend/ranges.hpp"
#include "backend/run.hpp"
#include "core/stopwatch.hpp"
#include "geometry/geometry.hpp"
#include "geometry/trace.hpp"
#include "io/deposit_file.hpp"
#include "io/detector.hpp"
#include "io/dose_files.hpp"
#include "io/event_file.hpp"
#include "io/gdml.hpp"
#include "io/input.hpp"
#include "io/rays.hpp"
#include "io/result.hpp"

namespace shower {
namespace {

RunReport run_with_files(model::Detector const& detector, Input const& input,
                         Ranks* ranks = nullptr) {
  EventFlow flow;
  flow.ranks = ranks;
  std::optional<EventFile> events;
  if (input.problem.events)
    flow.events = [&file = events.emplace(*input.problem.events)] { return file.next(); };
  if (ranks != nullptr && ranks->own() > 0) {
    if (input.problem.deposits) flow.keep_deposit = [](EventDeposit const& /*rank 0 has it*/) {};
    return run(detector, input.problem, input.options, {}, flow);
  }
  check_dose_files(input.problem);
  std::optional<DepositFile> deposits;
  if (input.problem.deposits) {
    flow.keep_deposit = [&file = deposits.emplace(input.problem.deposits->file, detector)](
                            EventDeposit const& deposit) { file.write(deposit); };
  }
  // In a run of one slice, rank 0 counts only its own block.
  bool const is_one_slice = !input.problem.events && !input.problem.deposits;
  std::uint64_t const blocks = ranks != nullptr && is_one_slice ? ranks->count() : 1;
  std::uint64_t const total = input.problem.events ? 0 : input.problem.beam.primaries();
  Progress progress(total);
  auto const tell = [&](std::uint64_t started, double seconds) {
    progress.update(blocks > 1 ? std::min(started * blocks, total) : started, seconds);
  };
  RunReport report = run(detector, input.problem, input.options, tell, flow);
  if (deposits) deposits->finish();
  write_dose_files(input.problem, detector, report.scores);
  return report;
}

void run_as_rank(MpiRanks& ranks, std::filesystem::path const& input_path, Stopwatch const& clock) {
  // Only rank 0 has standard input. It also goes first, so that bad input is named once.
  std::string text;
  std::optional<Input> input;
  if (ranks.own() == 0) {
    text = read_input_text(input_path);
    input = parse_input(text, input_path, Program::shower_sim);
  }
  ranks.broadcast(text);
  if (!input) input = parse_input(text, input_path, Program::shower_sim);
  model::Detector const detector = read_detector(*input);
  share_node(ranks, input->options);
  double const reading = clock.seconds();
  RunReport const report = run_with_files(detector, *input, &ranks);
  if (ranks.own() > 0) return;
  warn_of_losses(report);
  fmt::print("{}\n", format_result(*input, detector, report, reading, available_cores()));
}

}  // namespace

int run_mpi_command(std::filesystem::path const& input_path) {
  Stopwatch const clock;
  MpiRanks& ranks = start_mpi();
  int const exit_code = exit_code_of(fmt::format("shower-sim: rank {}", ranks.own()), [&] {
    run_as_rank(ranks, input_path, clock);
    return 0;
  });
  // The others may be waiting for this one.
  exit_code != 0 && ranks.count() > 1 ? ranks.abort(exit_code) : ranks.finish();
  return exit_code;
}

void run_command(std::filesystem::path const& input_path) {
  auto const start = std::chrono::steady_clock::now();
  std::optional<NamedRange> range(std::in_place, "read input");
  Input const input = read_input(input_path);
  model::Detector const detector = read_detector(input);
  range.reset();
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
