#include "backend/schedule/workers.hpp"

#include <chrono>
#include <future>
#include <utility>

#include "backend/cpu/cpu_worker.hpp"
#include "backend/profiling/ranges.hpp"
#include "backend/schedule/resources.hpp"

namespace shower {
namespace {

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

  /// Calls `meanwhile` until all are done.
  void finish(std::function<void()> const& meanwhile) {
    for (std::future<void>& job : jobs_) {
      while (job.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout)
        meanwhile();
      job.get();
    }
  }

 private:
  Primaries& primaries_;
  std::vector<std::future<void>> jobs_;
};

/// The share of a CPU thread, or none if it should take no part.
std::optional<CpuShare> cpu_share(RunOptions const& options, Slice const& slice) {
  if (options.mode == Mode::cpu) {
    // A batch that has been taken must run, even after a stop.
    auto const brief =
        static_cast<std::uint64_t>(short_shower / (slice.mean_energy() + units::MeV));
    return CpuShare{std::min({*options.primary_batch, slice.primaries, brief + 1})};
  }
  std::uint64_t const batch = std::min(*options.primary_batch, cpu_batch(slice, *options.threads));
  auto const longest = static_cast<std::uint64_t>(slice.highest_energy / slice.mean_energy());
  CpuShare const share{batch, cores_per_gpu * std::max(batch, longest)};
  bool const helps = slice.highest_energy <= short_shower || slice.primaries > share.reserve;
  return options.mode == Mode::mixed && helps ? std::optional(share) : std::nullopt;
}

}  // namespace

Workers::Workers(RunOptions const& options, Setup const& setup, std::vector<Executor*> executors,
                 DoseBatches* dose, std::function<bool()> must_stop, ProgressCallback progress)
    : options_(options),
      setup_(setup),
      executors_(std::move(executors)),
      dose_(dose),
      must_stop_(std::move(must_stop)),
      progress_(std::move(progress)) {}

bool Workers::is_stopping() {
  if (!since_stop_ && must_stop_ && must_stop_()) since_stop_.emplace();
  return since_stop_.has_value();
}

bool Workers::is_overdue() const { return since_stop_ && since_stop_->seconds() > stop_grace; }

std::uint64_t Workers::transport(Slice const& slice, Totals& totals) {
  if (slice.primaries == 0) return 0;
  NamedRange const range("events from", slice.first_event);
  for (Executor* const executor : executors_) executor->begin_slice(slice);
  std::uint64_t next = slice.first;
  while (true) {
    std::uint64_t end = slice.first + slice.primaries;
    if (is_stopping()) {
      std::uint64_t const event = slice.events_before(next);
      end = next == slice.start_of(event) || is_overdue() ? next : slice.start_of(event + 1);
    }
    if (next == end) return next - slice.first;
    std::uint64_t const count = dose_ != nullptr ? std::min(dose_->room(), end - next) : end - next;
    std::uint64_t const done = transport(slice, {next, count}, totals);
    next += done;
    if (dose_ != nullptr) dose_->add(done);
    if (progress_) progress_(next, clock_.seconds());
  }
}

std::uint64_t Workers::transport(Slice const& slice, Batch batch, Totals& totals) {
  Primaries primaries(slice, batch);
  std::atomic<std::uint64_t> on_cpu = 0;
  World world = setup_.world();
  slice.lend_to(world.source);
  // Stragglers would add to the host's mesh while the batch before is being summed.
  bool const mesh_is_busy = dose_ != nullptr && dose_->sums_meanwhile();
  ExecutorShare const each = executor_share(options_, mesh_is_busy ? nullptr : &world);
  Crew crew(primaries);
  for (Executor* const executor : executors_) {
    crew.add([&, executor] { transport_in_rounds(*executor, each, primaries, totals); });
  }
  if (auto const share = cpu_share(options_, slice)) {
    for (int thread = 0; thread < *options_.threads; ++thread) {
      crew.add(
          [&, share] { on_cpu += transport_on_cpu(setup_, slice, *share, primaries, totals); });
    }
  }
  bool const finishes_an_event = since_stop_.has_value();
  std::optional<std::uint64_t> end;
  crew.finish([&] {
    if (end) return;
    if (progress_) progress_(primaries.started(), clock_.seconds());
    if (finishes_an_event ? is_overdue() : is_stopping()) end = primaries.cancel();
  });
  std::uint64_t const done = end ? *end - batch.first : batch.count;
  device_primaries_ += done - on_cpu;
  return done;
}

}  // namespace shower
