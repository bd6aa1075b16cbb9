#include "studies/scale.hpp"

#include <algorithm>

#include "runner/sizing.hpp"
#include "support/countdown.hpp"
#include "support/table.hpp"

namespace bench {
namespace {

ScalingSample sample_of(Success const& success) {
  ScalingSample all;
  for (Sample const& sample : success.samples) {
    all.primaries_per_s += sample.rate();
    all.setup_seconds = std::max(all.setup_seconds, sample.setup_seconds);
    all.transport_seconds = std::max(all.transport_seconds, sample.transport_seconds);
    all.wall_seconds = std::max(all.wall_seconds, sample.wall_seconds);
  }
  all.reduction_seconds = success.result["time"].optional_number("reduction");
  return all;
}

/// The command that starts so many ranks, to which the engine's is added.
Words launcher_for(Words launcher, int ranks, int threads_each) {
  if (Path(launcher.front()).filename() == "srun") {
    // By default srun leaves the other tasks waiting for one that has died.
    launcher.insert(launcher.begin() + 1,
                    {"--kill-on-bad-exit=1", fmt::format("--cpus-per-task={}", threads_each)});
  }
  launcher.insert(launcher.end(), {"-n", std::to_string(ranks)});
  return launcher;
}

/// Each function throws the `Failure` of a process.
class Scaler {
 public:
  Scaler(Job const& job, ScaleSettings const& settings) : job_(job), settings_(settings) {}

  void size(ScalingSeries& series) {
    std::int64_t const share = share_of_one(series.threads_each);
    for (ScalingPoint& point : series.points) {
      point.primaries = share * (series.is_weak ? point : series.points.back()).workers;
    }
    // MPI is tried now, and not after minutes of other work.
    if (series.over == Workers::ranks) run(job_of(series, 1), job_.problem.digest_primaries);
  }

  void repeat(ScalingSeries const& series, ScalingPoint& point) {
    int const processes = series.over == Workers::processes ? point.workers : 1;
    Success const success = run(job_of(series, point.workers), point.primaries / processes);
    point.primaries = success.samples.front().primaries * processes;
    if (processes == 1) point.digest = success.samples.front().digest;
    point.repeats.push_back(sample_of(success));
  }

 private:
  Job job_of(ScalingSeries const& series, int workers) const {
    Job job = job_;
    job.division = {series.over == Workers::threads ? workers : series.threads_each,
                    std::vector<Slot>(series.over == Workers::processes ? workers : 1)};
    if (series.over == Workers::ranks) {
      job.ranks = workers;
      job.launcher = launcher_for(settings_.launcher, workers, series.threads_each);
    }
    return job;
  }

  Success run(Job const& job, std::int64_t primaries) {
    Success success = execute(job, {primaries}, settings_.timeout);
    // In single precision, unlike cards may differ.
    if (job.key.is_single() && needs_gpu(job.key.mode)) return success;
    for (Sample const& sample : success.samples) {
      if (digests_.try_emplace(sample.primaries, sample.digest).first->second == sample.digest)
        continue;
      throw Failure{Status::failed, "the same primaries gave another digest before"};
    }
    return success;
  }

  /// The primaries that take one worker the given time.
  std::int64_t share_of_one(int threads) {
    if (shares_.contains(threads)) return shares_[threads];
    Job const job = job_of({Workers::threads}, threads);
    auto const probe = [&](std::int64_t primaries) { return run(job, primaries).seconds(); };
    Sample const first = run(job, job.problem.digest_primaries).samples.front();
    Size const size = find_size({first.primaries, first.transport_seconds}, 1,
                                settings_.effort.seconds, probe, job.engine->work_unit(job));
    return shares_[threads] = size.primaries;
  }

  Job const& job_;
  ScaleSettings const& settings_;
  std::map<int, std::int64_t> shares_;                          ///< By a worker's threads.
  std::map<std::int64_t, std::optional<std::string>> digests_;  ///< By the primaries.
};

/// Runs a step of a series, and says whether the study can go on.
bool attempt(ScalingSeries& series, std::string const& place, std::function<void()> const& step) {
  if (series.status != Status::ok) return true;
  try {
    step();
    return true;
  } catch (Failure const& failure) {
    series.status = failure.status;
    series.message = (was_tried(failure.status) ? place + ": " : "") + failure.message;
    // The launcher's messages name hosts, so they are shown and not stored.
    if (failure.process) fmt::print(stderr, "{}", failure.process->log);
    return !is_failure(failure.status);
  }
}

}  // namespace

void measure_scaling(Job const& job, ScaleSettings const& settings, Scaling& scaling,
                     std::function<void()> const& changed) {
  Scaler scaler(job, settings);
  for (ScalingSeries& series : scaling.series) {
    if (!attempt(series, "warm-up", [&] { scaler.size(series); })) return;
  }
  auto const points = sum_of(scaling.series, [](ScalingSeries const& series) {
    return series.status == Status::ok ? series.points.size() : 0;
  });
  Countdown countdown(settings.effort.repeats * static_cast<std::size_t>(points));
  for (int count = 1; count <= settings.effort.repeats; ++count) {
    for (ScalingSeries& series : scaling.series) {
      for (ScalingPoint& point : series.points) {
        std::string const place = fmt::format("{}={}", series.over_name(), point.workers);
        auto const step = [&] {
          scaler.repeat(series, point);
          countdown.finish(fmt::format("{}, {}: {} primaries/s", series.kind(), place,
                                       format_figure(point.repeats.back().primaries_per_s)));
          changed();
        };
        if (!attempt(series, place, step)) return;
      }
    }
  }
  scaling.finished = true;
}

}  // namespace bench
