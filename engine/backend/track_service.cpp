#include "backend/track_service.hpp"

#include <utility>

#include "backend/cpu/cpu_worker.hpp"
#include "backend/profiling/ranges.hpp"
#include "backend/schedule/resources.hpp"

namespace shower {
namespace {

Demands completed(Demands demands, RunOptions const& options) {
  demands.navigator = options.navigator;
  demands.precision = options.precision;
  demands.event_energy = max_event_energy;
  return demands;
}

}  // namespace

TrackService::TrackService(model::Detector const& detector, Problem const& problem,
                           RunOptions const& options, Demands demands)
    : options_(options),
      gpu_(gpu_for(options)),
      setup_(detector, problem, available_cores(), completed(std::move(demands), options)),
      cell_count_(setup_.world().cell_count),
      totals_(cell_count_) {
  if (!gpu_) return;
  card_.emplace(*gpu_, setup_, options_, [this](std::vector<Job> jobs, Executor& executor) {
    work_off(std::move(jobs), &executor);
  });
}

std::future<TrackService::Rows> TrackService::submit(std::vector<Primary> tracks, double weight,
                                                     Meanwhile meanwhile) {
  double const guess = seconds_for(energy_of(tracks), tracks.size());
  Job job{std::move(tracks), weight, {}};
  std::future<Rows> rows = job.rows.get_future();
  if (card_ && card_->takes(guess, meanwhile)) {
    card_->push(std::move(job));
  } else {
    std::vector<Job> jobs;
    jobs.push_back(std::move(job));
    Stopwatch const clock;
    work_off(std::move(jobs), nullptr);
    if (card_) card_->note_core(guess, clock.seconds());
  }
  return rows;
}

void TrackService::work_off(std::vector<Job> jobs, Executor* executor) {
  std::vector<Rows> rows(jobs.size());
  try {
    NamedRange const range("offloaded tracks");
    World world = setup_.world();
    Slice slice;
    for (Job const& job : jobs) {
      for (Primary const& track : job.tracks) slice.add(track);
      if (world.keeps(weight_column)) slice.weights.push_back(job.weight);
      ++slice.events;
    }
    Primaries primaries(slice);
    Totals totals(cell_count_);
    if (executor != nullptr) {
      executor->begin_slice(slice);
      slice.lend_to(world.source);
      transport_in_rounds(*executor, executor_share(options_, &world), primaries, totals);
    } else {
      transport_on_cpu(setup_, slice, {slice.primaries}, primaries, totals);
    }
    totals_.add(totals);
    for (ChannelHit const& hit : totals.rows().hits.take()) {
      rows[hit.event()].hits.push_back(
          {ChannelHit::key_of(0, hit.channel(), hit.kind()), hit.amount});
    }
    for (CrossingRow const& crossing : totals.rows().crossings.take()) {
      rows[crossing.event()].crossings.emplace_back(crossing).own_event = 0;
    }
  } catch (...) {
    for (Job& job : jobs) job.rows.set_exception(std::current_exception());
    return;
  }
  for (std::size_t i = 0; i < jobs.size(); ++i) jobs[i].rows.set_value(std::move(rows[i]));
}

}  // namespace shower
