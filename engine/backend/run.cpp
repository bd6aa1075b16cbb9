#include "backend/run.hpp"

#include <sched.h>

#include <chrono>
#include <future>

#include "backend/cpu_worker.hpp"
#include "backend/event_flow.hpp"
#include "backend/ranges.hpp"
#include "backend/rank_share.hpp"
#include "backend/resources.hpp"
#include "core/stopwatch.hpp"
#include "transport/dose_scores.hpp"

namespace shower {
namespace {

/// About how many cores a GPU is worth. In `mixed`, the CPUs leave it the last primaries, so that
/// it never waits for them.
constexpr std::uint64_t cores_per_gpu = 2000;
/// A shower of this energy takes a core about as long as a GPU's shortest run.
constexpr double short_shower = 20 * units::GeV;

/// The threads of a run. If one fails, the others get no more primaries.
class Crew {
 public:
  explicit Crew(Primaries& primaries) : primaries_(primaries) {}
  Crew(Crew const&) = delete;
  Crew& operator=(Crew const&) = delete;
  ~Crew() { primaries_.cancel(); }

  void add(std::function<void()> job) {
    jobs_.push_back(std::async(std::launch::async, [this, job = std::move(job)] {
      try {
        job();
      } catch (...) {
        primaries_.cancel();
        throw;
      }
    }));
  }

  void finish(ProgressCallback const& progress, Stopwatch const& clock) {
    for (std::future<void>& job : jobs_) {
      while (job.wait_for(std::chrono::seconds(1)) == std::future_status::timeout) {
        if (progress) progress(primaries_.started(), clock.seconds());
      }
      job.get();
    }
  }

 private:
  Primaries& primaries_;
  std::vector<std::future<void>> jobs_;
};

/// The share of a CPU thread, or none if it should take no part.
std::optional<CpuShare> cpu_share(RunOptions const& options, Slice const& slice) {
  if (options.mode == Mode::cpu) return CpuShare{std::min(*options.primary_batch, slice.primaries)};
  std::uint64_t const batch = std::min(*options.primary_batch, cpu_batch(slice, *options.threads));
  auto const longest = static_cast<std::uint64_t>(slice.highest_energy / slice.mean_energy());
  CpuShare const share{batch, cores_per_gpu * std::max(batch, longest)};
  bool const helps = slice.highest_energy <= short_shower || slice.primaries > share.reserve;
  return options.mode == Mode::mixed && helps ? std::optional(share) : std::nullopt;
}

/// The CPU threads and GPU streams of a run.
struct Workers {
  RunOptions const& options;
  Setup const& setup;
  std::vector<Executor*> executors;
  Gpu* gpu;
  DoseTally* dose;

  /// Returns how many of the primaries the GPU took.
  std::uint64_t transport(Slice const& slice, Totals& totals, ProgressCallback const& progress,
                          Stopwatch const& clock) const {
    if (slice.primaries == 0) return 0;
    NamedRange const range("events from", slice.first_event);
    for (Executor* const executor : executors) executor->begin_slice(slice);
    std::uint64_t const end = slice.first + slice.primaries;
    std::uint64_t const most = batch_size(slice);
    std::uint64_t on_gpu = 0;
    std::future<void> summing;
    for (std::uint64_t first = slice.first; first < end; first += most) {
      Batch const batch{first, std::min(most, end - first)};
      on_gpu += transport(slice, batch, totals, progress, clock);
      if (dose != nullptr) end_dose_batch(batch.count, summing);
      if (progress && (!slice.last || first + most < end))
        progress(first + batch.count, clock.seconds());
    }
    if (summing.valid()) summing.get();
    return on_gpu;
  }

 private:
  /// A dose mesh takes its errors from batches. Each later slice is one more.
  [[nodiscard]] std::uint64_t batch_size(Slice const& slice) const {
    if (dose == nullptr) return slice.primaries;
    std::uint64_t const batches = dose->batches() == 0 ? DoseTally::usual_batches : 1;
    return std::min((slice.primaries + batches - 1) / batches, Primaries(slice).between_drains());
  }

  /// Unless CPU threads add to the mesh too, `summing` goes on beside the next batch.
  void end_dose_batch(std::uint64_t primaries, std::future<void>& summing) const {
    NamedRange const range("dose batch");
    if (gpu == nullptr) return dose->end_batch(primaries, {}, *options.threads);
    if (summing.valid()) summing.get();
    int const threads = std::max(available_cores() - *options.streams, 1);
    summing = std::async(std::launch::async, &DoseTally::end_batch, dose, primaries,
                         gpu->take_dose(), threads);
    if (options.mode == Mode::mixed) summing.get();
  }

  std::uint64_t transport(Slice const& slice, Batch batch, Totals& totals,
                          ProgressCallback const& progress, Stopwatch const& clock) const {
    Primaries primaries(slice, batch);
    std::atomic<std::uint64_t> on_cpu = 0;
    World const world = setup.world();
    // Stragglers would add to the host's mesh while the batch before is being summed.
    bool const mesh_is_busy = dose != nullptr && options.mode != Mode::mixed;
    ExecutorShare const each = executor_share(options, mesh_is_busy ? nullptr : &world);
    Crew crew(primaries);
    for (Executor* const executor : executors) {
      crew.add([&, executor] { transport_in_rounds(*executor, each, primaries, totals); });
    }
    if (auto const share = cpu_share(options, slice)) {
      for (int thread = 0; thread < *options.threads; ++thread) {
        crew.add(
            [&, share] { on_cpu += transport_on_cpu(setup, slice, *share, primaries, totals); });
      }
    }
    crew.finish(progress, clock);
    return batch.count - on_cpu;
  }
};

}  // namespace

RunReport run(model::Detector const& detector, Problem const& problem, RunOptions const& options,
              ProgressCallback const& progress, EventFlow const& flow) {
  if (problem.events && !flow.events) throw std::invalid_argument("run: the events need a stream");
  Stopwatch const setup_clock;
  std::optional<NamedRange> stage(std::in_place, "set-up");
  auto opening = std::async(std::launch::async, gpu_for, options);
  Slicer slicer(problem.beam, flow.events, flow.keep_deposit != nullptr);
  Slice slice = slicer.next();
  Demands demands = demands_of(detector, problem, flow, slice);
  demands.navigator = options.navigator;
  demands.precision = options.precision;
  auto const dose = problem.dose ? std::make_unique<DoseTally>(detector, *problem.dose) : nullptr;
  if (dose) demands.dose = dose->view();
  Setup const setup(detector, problem, available_cores(), demands);
  std::unique_ptr<Gpu> const gpu = opening.get();
  if (gpu) {
    gpu->upload(setup);
    gpu->fit_stack();
  }

  RunReport report;
  RunOptions& chosen = report.options = options;
  RankShare share(flow.ranks);
  fill_defaults(chosen, share.part_of(slice), gpu.get());
  World const world = setup.world();
  Workers const workers{chosen, setup, gpu ? add_executors(*gpu, chosen) : std::vector<Executor*>{},
                        gpu.get(), dose.get()};
  Intake intake = flow.events ? Intake() : Intake(problem.beam);
  Totals totals(world.cell_count);
  share.wait_for_all();
  report.setup_seconds = setup_clock.seconds();

  stage.emplace("transport");
  report.transport_start = unix_seconds();
  Stopwatch const clock;
  while (true) {
    std::future<Slice> next;
    if (!slice.last) next = std::async(std::launch::async, &Slicer::next, &slicer);
    report.device_primaries += workers.transport(share.part_of(slice), totals, progress, clock);
    account_for(slice, world.geometry, intake, report);
    hand_over(share.finish_part(totals, flow.keep_deposit != nullptr), slice, setup, flow);
    if (slice.last) break;
    slice = next.get();
  }
  share.finish_transport(clock.seconds());
  report.transport_seconds = clock.seconds();

  stage.emplace("scores");
  share.reduce(totals, report, dose.get());
  report.scores = totals.score(detector, intake);
  if (dose && (flow.ranks == nullptr || flow.ranks->own() == 0)) {
    score_dose(*dose, detector, *problem.dose, available_cores(), report.scores);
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
