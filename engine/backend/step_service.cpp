#include "backend/step_service.hpp"

#include "backend/profiling/ranges.hpp"

namespace shower {
namespace {

/// A gigabyte.
constexpr std::size_t most_rows_in_slice = (1 << 30) / sizeof(TrackRow);
constexpr std::uint32_t slab_rows = (32 << 20) / sizeof(TrackRow);
/// The workers' waiting showers are far fewer than would fill a card.
constexpr std::uint64_t usual_slots = 1'000'000;

}  // namespace

StepService::StepService(model::Detector const& detector, Problem const& problem,
                         RunOptions const& options, Demands const& demands)
    : options_(options),
      gpu_(gpu_for(options)),
      setup_(detector, problem, available_cores(), demands),
      pinned_([this](std::uint32_t count) { return gpu_->pinned_rows(count); }, slab_rows) {
  if (!gpu_) return;
  options_.precision = Precision::double_precision;
  options_.track_slots = options.track_slots.value_or(usual_slots);
  card_.emplace(*gpu_, setup_, options_, [this](std::vector<Job> jobs, Executor& executor) {
    for (std::span<Job> left = jobs; !left.empty();) {
      std::size_t count = 1;
      for (std::size_t rows = left[0].room; count < left.size(); ++count) {
        if ((rows += left[count].room) > most_rows_in_slice) break;
      }
      work_off(left.first(count), executor);
      left = left.subspan(count);
    }
  });
}

bool StepService::record(std::span<Primary const> tracks, StepRecord& steps,
                         CpuRecorder& recorder) {
  double const seconds = seconds_for(energy_of(tracks), tracks.size());
  if (double const room = 4096 + 2 * rows_per_second_ * seconds;
      card_ && card_->takes(seconds, Meanwhile::waits) && room < most_rows_in_slice) {
    steps.clear();
    Job job{tracks, &steps, static_cast<std::uint32_t>(room), {}};
    std::future<std::size_t> first_primary = job.first_primary.get_future();
    card_->push(std::move(job));
    steps.link(tracks.size(), card_->wait_for(std::move(first_primary)));
    if (steps.size() > 0) return true;
  }
  Stopwatch const clock;
  recorder.record(tracks, steps);
  if (card_)
    card_->note_core(seconds - seconds_for(energy_of(steps.put_off()), 0), clock.seconds());
  return false;
}

void StepService::work_off(std::span<Job> jobs, Executor& executor) {
  try {
    NamedRange const range("offloaded tracks");
    Slice slice;
    std::vector<std::uint32_t> rooms;
    for (Job const& job : jobs) {
      for (Primary const& track : job.tracks) slice.add(track);
      rooms.push_back(job.room);
      ++slice.events;
    }
    Primaries primaries(slice);
    Totals unread(setup_.world().cell_count);
    executor.begin_slice(slice);
    executor.expect_steps(rooms);
    transport_in_rounds(executor, executor_share(options_), primaries, unread);
    executor.take_steps([&](std::size_t event, std::uint32_t count) -> TrackRow* {
      Job const& job = jobs[event];
      if (count > job.room) {
        rows_per_second_ = count / seconds_for(energy_of(job.tracks), job.tracks.size());
        return nullptr;
      }
      job.steps->borrow(pinned_.lend(count), count);
      return &(*job.steps)[0];
    });
  } catch (...) {
    for (Job& job : jobs) job.first_primary.set_exception(std::current_exception());
    return;
  }
  // Once it has its value, a job's tracks are gone.
  for (std::size_t first = 0; Job & job : jobs) {
    job.first_primary.set_value(std::exchange(first, first + job.tracks.size()));
  }
}

}  // namespace shower
