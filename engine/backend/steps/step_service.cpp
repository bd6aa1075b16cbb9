#include "backend/steps/step_service.hpp"

#include "backend/profiling/ranges.hpp"

namespace shower {
namespace {

/// The workers' waiting showers are far fewer than would fill a card.
constexpr std::uint64_t usual_slots = 1'000'000;
/// A slot takes about a quarter of this, which leaves a small card room for other set-ups.
constexpr std::uint64_t free_bytes_per_slot = 8000;
/// A thread's two windows, of 330 kB each.
constexpr std::uint32_t reader_rows = 2 * 4096;
constexpr std::uint32_t readers_in_slab = 16;
/// A job's room, beyond what its tracks are expected to need.
constexpr double spare_rows = 4096;
constexpr double least_rows_per_second = 1e6;

/// For all tapes. A thread's share is about the rows of 50 GeV, the most that one track may have.
std::uint32_t tape_rows(int threads, Gpu const& gpu) {
  double const bytes = std::clamp(24e6 * threads, 0.8e9, 4e9);
  return static_cast<std::uint32_t>(std::min(bytes, static_cast<double>(gpu.free_bytes()) / 8) /
                                    sizeof(TrackRow));
}

}  // namespace

StepService::StepService(model::Detector const& detector, Problem const& problem,
                         RunOptions const& options, Demands const& demands)
    : options_(options),
      gpu_(gpu_for(options)),
      setup_(detector, problem, available_cores(), demands) {
  if (!gpu_) return;
  options_.precision = Precision::double_precision;
  options_.track_slots =
      options.track_slots.value_or(std::min(usual_slots, gpu_->free_bytes() / free_bytes_per_slot));
  card_.emplace(*gpu_, setup_, options_, [this](std::vector<Job> jobs, Executor& executor) {
    for (std::span<Job> left = jobs; !left.empty();) {
      std::size_t count = 0;
      for (std::size_t rows = 0; count < left.size(); ++count) {
        if ((rows += left[count].tape->room->rows().size()) > executor.room_for_steps()) break;
      }
      work_off(left.first(count), executor);
      left = left.subspan(count);
    }
  });
  tapes_.emplace([this](std::uint32_t count) { return gpu_->device_rows(count); },
                 tape_rows(options.threads.value_or(1), *gpu_), 1);
  windows_.emplace([this](std::uint32_t count) { return gpu_->pinned_rows(count); },
                   readers_in_slab * reader_rows);
}

bool StepService::record_on_card(std::span<Primary const> tracks, StepRecord& steps,
                                 StepDesk& desk) {
  if (!card_) return false;
  double const seconds = seconds_for(energy_of(tracks), tracks.size());
  if (!card_->takes(seconds, Meanwhile::waits)) return false;
  std::optional<Tape> tape = make_tape(tracks, seconds);
  if (!tape) return false;
  if (!desk.reader) desk.reader.emplace(windows_->lend(reader_rows), gpu_->open_line());
  steps.adopt(std::move(*tape), *desk.reader);
  return true;
}

void StepService::record_on_core(std::span<Primary const> tracks, StepRecord& steps,
                                 StepDesk& desk) {
  Stopwatch const clock;
  desk.recorder.record(tracks, steps);
  if (!card_) return;
  card_->note_core(seconds_for(energy_of(tracks) - energy_of(steps.put_off()), tracks.size()),
                   clock.seconds());
}

std::optional<Tape> StepService::make_tape(std::span<Primary const> tracks, double seconds) {
  // One odd job must not keep all later ones from the card, so it counts for little, and fades.
  auto const note_rate = [&](double rate) {
    double const known = rows_per_second_;
    rows_per_second_ = std::clamp(rate, std::max(0.99 * known, least_rows_per_second), 4 * known);
  };
  double const room =
      spare_rows + static_cast<double>(tracks.size()) + 2 * rows_per_second_ * seconds;
  bool const fits = room <= card_->stream().room_for_steps();
  Tape tape{fits ? tapes_->lend(static_cast<std::uint32_t>(room)) : nullptr, 0,
            std::vector<std::uint32_t>(tracks.size())};
  if (!tape.room) {
    note_rate(0);
    return std::nullopt;
  }
  Job job{tracks, &tape, {}};
  std::future<void> done = job.done.get_future();
  card_->push(std::move(job));
  card_->wait_for(std::move(done));
  note_rate((tape.size - spare_rows / 2) / seconds);
  if (tape.size > tape.room->rows().size()) return std::nullopt;
  tape.room->keep(tape.size);
  return tape;
}

void StepService::work_off(std::span<Job> jobs, Executor& executor) {
  try {
    NamedRange const range("offloaded tracks");
    Slice slice;
    std::vector<Tape*> tapes;
    for (Job const& job : jobs) {
      for (Primary const& track : job.tracks) slice.add(track);
      tapes.push_back(job.tape);
      ++slice.events;
    }
    Primaries primaries(slice);
    Totals unread(setup_.world().cell_count);
    executor.begin_slice(slice);
    executor.expect_steps(tapes);
    transport_in_rounds(executor, executor_share(options_), primaries, unread);
    executor.wind_steps(tapes);
  } catch (...) {
    for (Job& job : jobs) job.done.set_exception(std::current_exception());
    return;
  }
  for (Job& job : jobs) job.done.set_value();
}

}  // namespace shower
