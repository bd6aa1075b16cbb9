#include "backend/run.hpp"

#include <sched.h>

#include <future>

#include "backend/event_output.hpp"
#include "backend/profiling/ranges.hpp"
#include "backend/schedule/resources.hpp"
#include "backend/schedule/workers.hpp"
#include "transport/results/dose_scores.hpp"

namespace shower {
namespace {

/// `stopped` is what all ranks have agreed on. They must cut the same slices until then.
Slicing slicing_of(Problem const& problem, RunOptions const& options, EventFlow const& flow,
                   RankShare const& share, std::atomic<bool> const& stopped) {
  std::uint64_t const cores =
      options.mode == Mode::cpu ? options.threads.value_or(available_cores()) : cores_per_gpu;
  return {problem.keeps_events(),
          problem.dose.has_value(),
          flow.sample.largest_weight.has_value(),
          share.sum(cores),
          [&] { return stopped || (flow.ranks == nullptr && flow.must_stop && flow.must_stop()); },
          problem.first_event,
          share.count()};
}

}  // namespace

RunReport run(model::Detector const& detector, Problem const& problem, RunOptions const& options,
              ProgressCallback const& progress, EventFlow const& flow) {
  if (problem.events && !flow.events) throw std::invalid_argument("run: the events need a stream");
  Stopwatch const setup_clock;
  std::optional<NamedRange> stage(std::in_place, "set-up");
  auto opening = std::async(std::launch::async, gpu_for, options);
  RankShare share(flow.ranks);
  std::atomic<bool> stopped = false;
  Slicing const slicing = slicing_of(problem, options, flow, share, stopped);
  Slicer slicer(problem.beam, flow.events, slicing);
  Slice slice = slicer.next();
  Demands demands = demands_of(detector, problem, flow, slice);
  demands.navigator = options.navigator;
  demands.precision = options.precision;
  std::optional<DoseTally> dose;
  if (problem.dose)
    demands.dose = dose.emplace(detector, *problem.dose, flow.events != nullptr).view();
  Setup const setup(detector, problem, available_cores(), demands);
  Totals totals(setup.world().cell_count);  // The card's threads add to it until they end.
  std::unique_ptr<Gpu> const gpu = opening.get();
  if (gpu) {
    gpu->upload(setup, is_frugal(options));
    gpu->fit_stack();
  }

  RunReport report;
  RunOptions& chosen = report.options = options;
  fill_defaults(chosen, share.part_of(slice), gpu.get());
  World const world = setup.world();
  std::optional<DoseBatches> batches;
  if (dose) batches.emplace(*dose, flow.events ? nullptr : &problem.beam, chosen, gpu.get(), share);
  std::vector<Executor*> executors = gpu ? add_executors(*gpu, chosen) : std::vector<Executor*>{};
  // A slice's hits stay on the card until its end, by when those of the last have been written.
  for (Executor* const executor : executors) {
    executor->expect_hits(slicing.row_bytes() / (share.count() * executors.size()));
  }
  std::optional<EventOutput> output;
  if (flow.writer != nullptr && share.is_first()) output.emplace(problem.beam, setup, *flow.writer);
  Intake intake;
  if (flow.events) intake.sample = flow.sample;
  share.wait_for_all();
  report.setup_seconds = setup_clock.seconds();

  stage.emplace("transport");
  report.transport_start = unix_seconds();
  Stopwatch const clock;
  auto const tell = [&, before = slice.first](std::uint64_t next, double seconds) {
    if (progress) progress(next - before, seconds);
  };
  Workers workers(chosen, setup, std::move(executors), batches ? &*batches : nullptr,
                  flow.must_stop, tell);
  std::optional<double> row_bytes;
  while (true) {
    std::future<Slice> next;
    if (flow.events && !slice.last) {
      next = std::async(std::launch::async, &Slicer::next, &slicer, row_bytes);
    }
    std::uint64_t const done = workers.transport(share.part_of(slice), totals);
    bool stopping = workers.is_stopping();
    std::vector<Stretch> stretches = share.finish_part(slice, done, clock.seconds(), stopping);
    stopped = stopping;
    for (Stretch const& stretch : stretches) {
      account_for(slice, stretch, problem.beam, world.geometry, intake, report);
    }
    bool const ends = slice.last || stopping;
    if (!slice.last && stopping) report.partial = true;
    if (batches) batches->end_slice(slice, intake, ends);
    if (problem.keeps_events()) {
      std::unique_ptr<EventRows> rows = totals.take_rows();
      row_bytes = static_cast<double>(share.sum(rows->bytes())) / slice.bulk();
      share.gather(*rows);
      if (output) output->add(std::exchange(slice, {}), std::move(stretches), std::move(rows));
    }
    if (ends) break;
    slice = flow.events ? next.get() : slicer.next(row_bytes);
  }
  if (output) output->close();
  report.device_primaries = workers.device_primaries();
  report.transport_seconds = clock.seconds();

  stage.emplace("scores");
  share.reduce(totals, report, dose && !flow.events ? &*dose : nullptr);
  report.scores = totals.score(detector, intake, setup.named_scores());
  if (dose && share.is_first()) {
    score_dose(*dose, detector, *problem.dose, {available_cores(), flow.must_stop}, report.scores);
  }
  report.reduction_seconds = clock.seconds() - report.transport_seconds;
  if (gpu) {
    report.action_seconds = gpu->action_seconds();
    report.device = gpu->report();
  }
  return report;
}

int available_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return CPU_COUNT(&allowed);
  // More CPUs than the set holds.
  return static_cast<int>(std::thread::hardware_concurrency());
}

}  // namespace shower
