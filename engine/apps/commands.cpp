#include "apps/commands.hpp"

#include <fmt/format.h>

#include "apps/ending.hpp"
#include "apps/messages.hpp"
#include "apps/mpi.hpp"
#include "apps/overlap_notice.hpp"
#include "apps/progress.hpp"
#include "backend/profiling/ranges.hpp"
#include "backend/run.hpp"
#include "core/stopwatch.hpp"
#include "geometry/geometry.hpp"
#include "geometry/navigation/trace.hpp"
#include "io/detector.hpp"
#include "io/events/event_file.hpp"
#include "io/gdml.hpp"
#include "io/input/input.hpp"
#include "io/input/keys.hpp"
#include "io/input/rays.hpp"
#include "io/result/result.hpp"

namespace shower {
namespace {

/// Returns the exit code. `clock` has run since the input was opened.
int run_with_files(model::Detector const& detector, Input const& input, Stopwatch const& clock,
                   Ranks* ranks = nullptr) {
  EventFlow flow;
  flow.ranks = ranks;
  flow.must_stop = is_asked_to_stop;
  std::optional<EventFile> events;
  if (input.problem.events) {
    flow.events = [&file = events.emplace(input.problem)] { return file.next(); };
    flow.sample = events->sample();
  }
  double const reading = clock.seconds();
  catch_signals();
  if (ranks != nullptr && ranks->own() > 0) {
    run(detector, input.problem, input.options, {}, flow);
    return 0;
  }
  RunFiles files(input, detector);
  flow.writer = files.writer();
  // In a run of one slice, rank 0 counts only its own block.
  bool const is_one_slice = !input.problem.events && !input.problem.keeps_events();
  std::uint64_t const blocks = ranks != nullptr && is_one_slice ? ranks->count() : 1;
  std::uint64_t const total = input.problem.events ? 0 : input.problem.beam.primaries();
  std::optional<Progress> progress(total);
  auto const tell = [&](std::uint64_t started, double seconds) {
    progress->update(blocks > 1 ? std::min(started * blocks, total) : started, seconds);
  };
  RunReport const report = run(detector, input.problem, input.options, tell, flow);
  progress.reset();
  return end_run(input, detector, report, reading, files);
}

int run_as_rank(MpiRanks& ranks, std::filesystem::path const& input_path, Stopwatch const& clock) {
  // Only rank 0 has standard input. It also goes first, so that bad input is named once.
  std::string text;
  std::optional<Input> input;
  if (ranks.own() == 0) {
    text = read_input_text(input_path);
    input = parse_input(text, input_path, Program::shower_sim);
  }
  ranks.broadcast(text);
  if (!input) input = parse_input(text, input_path, Program::shower_sim);
  model::Detector detector = read_detector(*input);
  if (ranks.own() == 0) note_overlaps(detector);
  share_node(ranks, input->options);
  return run_with_files(detector, *input, clock, &ranks);
}

}  // namespace

int run_mpi_command(std::filesystem::path const& input_path) {
  Stopwatch const clock;
  MpiRanks& ranks = start_mpi();
  std::optional<int> ended;
  int const exit_code = exit_code_of(fmt::format("shower-sim: rank {}", ranks.own()), [&] {
    return ended.emplace(run_as_rank(ranks, input_path, clock));
  });
  // The others may be waiting for this one.
  !ended&& ranks.count() > 1 ? ranks.abort(exit_code) : ranks.finish();
  return exit_code;
}

int run_command(std::filesystem::path const& input_path) {
  Stopwatch const clock;
  std::optional<NamedRange> range(std::in_place, "read input");
  Input const input = read_input(input_path);
  model::Detector detector = read_detector(input);
  note_overlaps(detector);
  range.reset();
  return run_with_files(detector, input, clock);
}

void trace_command(std::filesystem::path const& geometry_path, GdmlOptions const& gdml,
                   std::filesystem::path const& rays_path, bool with_materials,
                   Navigator navigator) {
  model::Detector const detector = read_gdml(geometry_path, gdml);
  std::vector<Ray> const rays = read_rays(rays_path);
  Geometry const geometry(detector, navigator);
  for (Ray const& ray : rays) {
    fmt::print("{}\n", format_ray(ray, trace(geometry, ray.position, unit(ray.direction)), detector,
                                  with_materials));
  }
}

void keys_command(bool as_schema) {
  fmt::print("{}", as_schema ? keys::schema() : keys::reference_page());
}

void info_command() { fmt::print("{}\n", format_info()); }

}  // namespace shower
