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
  gpu_->upload(setup_);
  fill_defaults(options_, {}, gpu_.get());
  for (Executor* const executor : add_executors(*gpu_, options_)) {
    servers_.emplace_back(
        [this, executor](std::stop_token const& stop) { serve(stop, *executor); });
  }
}

TrackService::~TrackService() = default;

std::future<TrackService::Deposits> TrackService::submit(std::vector<Primary> tracks,
                                                         double weight) {
  Job job{std::move(tracks), weight, {}};
  std::future<Deposits> deposits = job.deposits.get_future();
  if (gpu_) {
    std::scoped_lock const lock(mutex_);
    waiting_.push_back(std::move(job));
    arrival_.notify_one();
  } else {
    std::vector<Job> jobs;
    jobs.push_back(std::move(job));
    work_off(std::move(jobs), nullptr);
  }
  return deposits;
}

void TrackService::serve(std::stop_token const& stop, Executor& executor) {
  std::unique_lock lock(mutex_);
  while (arrival_.wait(lock, stop, [&] { return !waiting_.empty(); })) {
    std::vector<Job> jobs = std::exchange(waiting_, {});
    lock.unlock();
    work_off(std::move(jobs), &executor);
    lock.lock();
  }
}

void TrackService::work_off(std::vector<Job> jobs, Executor* executor) {
  std::vector<Deposits> deposits(jobs.size());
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
      deposits[hit.event()].push_back(
          {ChannelHit::key_of(0, hit.channel(), hit.kind()), hit.amount});
    }
  } catch (...) {
    for (Job& job : jobs) job.deposits.set_exception(std::current_exception());
    return;
  }
  for (std::size_t i = 0; i < jobs.size(); ++i) jobs[i].deposits.set_value(std::move(deposits[i]));
}

}  // namespace shower
