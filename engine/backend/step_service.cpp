#include "backend/step_service.hpp"

#include "backend/profiling/ranges.hpp"

namespace shower {
namespace {

/// A gigabyte.
constexpr std::size_t most_rows_in_slice = (1 << 30) / sizeof(TrackRow);
/// The workers' waiting showers are far fewer than would fill a card.
constexpr std::uint64_t usual_slots = 1'000'000;

}  // namespace

StepService::StepService(model::Detector const& detector, Problem const& problem,
                         RunOptions const& options, Demands const& demands)
    : options_(options),
      gpu_(gpu_for(options)),
      setup_(detector, problem, available_cores(), demands) {
  if (!gpu_) return;
  options_.precision = Precision::double_precision;
  options_.track_slots = options.track_slots.value_or(usual_slots);
  card_.emplace(*gpu_, setup_, options_, [this](std::vector<Job> jobs, Executor& executor) {
    for (std::span<Job> left = jobs; !left.empty();) {
      std::size_t count = 1;
      for (std::size_t rows = left[0].steps->capacity(); count < left.size(); ++count) {
        if ((rows += left[count].steps->capacity()) > most_rows_in_slice) break;
      }
      work_off(left.first(count), executor);
      left = left.subspan(count);
    }
  });
}

bool StepService::record(std::span<Primary const> tracks, StepRecord& steps,
                         CpuRecorder& recorder) {
  double const seconds = seconds_for(energy_of(tracks), tracks.size());
  bool const is_for_card = card_ && card_->takes(seconds, Meanwhile::waits);
  if (double const room = 4096 + 1.5 * rows_per_second_ * seconds;
      is_for_card && room < most_rows_in_slice) {
    if (!steps.is_pinned || steps.capacity() < room) {
      auto const capacity = static_cast<std::uint32_t>(1.3 * room);
      steps.adopt(gpu_->pinned_rows(capacity), capacity);
      steps.is_pinned = true;
    }
    Job job{tracks, &steps, {}};
    std::future<std::size_t> first_primary = job.first_primary.get_future();
    card_->push(std::move(job));
    steps.link(tracks.size(), card_->wait_for(std::move(first_primary)));
    if (steps.size() > 0) return true;
  }
  Stopwatch const clock;
  recorder.record(tracks, steps);
  if (card_) card_->note_core(seconds, clock.seconds());
  steps.link(tracks.size());
  if (is_for_card && steps.size() > rows_per_second_ * seconds + 4096) {
    rows_per_second_ = steps.size() / seconds;
  }
  return false;
}

void StepService::work_off(std::span<Job> jobs, Executor& executor) {
  try {
    NamedRange const range("offloaded tracks");
    Slice slice;
    std::vector<StepRecord*> records;
    for (Job const& job : jobs) {
      for (Primary const& track : job.tracks) slice.add(track);
      records.push_back(job.steps);
      ++slice.events;
    }
    Primaries primaries(slice);
    Totals unread(setup_.world().cell_count);
    executor.begin_slice(slice);
    executor.expect_steps(records);
    transport_in_rounds(executor, executor_share(options_), primaries, unread);
    executor.take_steps(records);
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
