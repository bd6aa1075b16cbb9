#include "runner/measure.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "runner/meter.hpp"

namespace bench {
namespace {

/// The stages of one case. Each adds to the result, or throws the `Failure` that ends the case.
struct Stages {
  Job const& job;
  MeasureSettings const& settings;
  Progress const* progress;  ///< May be null.
  CaseResult& result;
  Clock::time_point start = Clock::now();

  Success run(std::string const& stage, std::int64_t primaries, bool is_for_digest = false,
              bool is_metered = false) const {
    if (progress) progress->begin_stage(job.key, stage);
    Work const work{primaries, settings.effort.seconds, is_for_digest};
    Seconds const left = settings.timeout - (Clock::now() - start);
    try {
      return is_metered ? execute_metered(job, work, left) : execute(job, work, left);
    } catch (Failure& failure) {
      if (failure.status == Status::timeout)
        failure.message += fmt::format(" (--timeout {:g})", settings.timeout.count());
      if (was_tried(failure.status)) failure.message = stage + ": " + failure.message;
      throw;
    }
  }

  void take_digest() {
    result.digest_run = run("digest run", job.problem.digest_primaries, true).samples[0];
  }

  /// A program that cannot be sized has no digest run of its own. One that gives only tallies may
  /// draw other numbers each time.
  void adopt_digest() {
    Sample first = result.repeats.front();
    Json const& kept = result.engine_result.value().value();
    if (!first.digest && kept.is_object() && kept.contains("per_primary"))
      first.digest = sha256(kept["per_primary"].dump()).substr(0, 16);
    if (first.digest) result.digest_run = first;
  }

  Success run_repeat(int count, std::int64_t primaries) const {
    return run(repeat_name(count), primaries, false,
               settings.is_metered && job.engine->simulates_showers());
  }

  std::string repeat_name(int count) const {
    return fmt::format("repeat {} of {}", count, settings.effort.repeats);
  }

  /// Warms up, finds the size unless one is kept, and runs the repeats.
  void size_and_repeat(SizeBook& sizes) {
    Timing last;
    auto const probe = [&](std::int64_t primaries) {
      Success const success = run("warm-up", primaries);
      result.warm_up.push_back(success.samples[0]);
      last = {primaries, success.seconds()};
      return last.seconds;
    };
    if (auto const kept = sizes.find(job); kept && !settings.resize) {
      probe(std::llround(std::ceil(warm_up_share * kept->primaries)));
      return repeat(kept->primaries);
    }
    Timing const digest_run{result.digest_run->primaries, result.digest_run->transport_seconds};
    double const target = settings.effort.seconds;
    std::int64_t const unit = job.engine->work_unit(job);
    Size const size = find_size(digest_run, sizes.expected_gain(job.key), target, probe, unit);
    sizes.keep(job, size);
    Success const first = run_repeat(1, size.primaries);
    auto const larger = corrected_size(size, last, first.seconds(), target, unit);
    if (!larger) {
      add_repeat(1, first);
      return repeat(size.primaries, 2);
    }
    result.warm_up.push_back(first.samples[0]);
    sizes.keep(job, *larger);
    repeat(larger->primaries);
  }

  void repeat(std::int64_t primaries, int from = 1) {
    for (int count = from; count <= settings.effort.repeats; ++count) {
      add_repeat(count, run_repeat(count, primaries));
    }
  }

  void add_repeat(int count, Success const& success) {
    result.engine_result = success.result;
    for (Sample const& sample : success.samples) {
      result.repeats.push_back(sample);
      // In single precision, unlike cards may differ.
      auto const peer = job.key.is_single() ? &sample - success.samples.data() : 0;
      if (sample.digest == result.repeats[peer].digest) continue;
      throw Failure{Status::failed, repeat_name(count) + ": the same input gave another digest"};
    }
  }
};

/// `repeat` runs the repeats of an engine that can be sized.
CaseResult in_stages(Job const& job, MeasureSettings const& settings, Progress const* progress,
                     std::function<void(Stages&)> const& repeat) {
  CaseResult result;
  result.key = job.key;
  result.per_event = job.problem.primaries_per_event();
  result.max_lost_tracks = job.problem.max_lost_tracks;
  result.instances = std::ssize(job.division.slots);
  result.settings = job.settings;
  if (job.geometry.file) result.input_sha256 = job.geometry.input_sha256;
  result.bare_input_sha256 = job.geometry.bare_input_sha256;
  try {
    if (auto const obstacle = find_obstacle(job)) throw *obstacle;
    Stages stages{job, settings, progress, result};
    if (job.engine->simulates_showers()) {
      stages.take_digest();
      repeat(stages);
    } else {
      stages.repeat(0);
      stages.adopt_digest();
    }
  } catch (Failure const& failure) {
    result.status = failure.status;
    result.message = failure.message;
    result.failed_process = failure.process;
  }
  return result;
}

}  // namespace

CaseResult measure(Job const& job, MeasureSettings const& settings, SizeBook& sizes,
                   Progress const& progress) {
  return in_stages(job, settings, &progress,
                   [&](Stages& stages) { stages.size_and_repeat(sizes); });
}

CaseResult measure_once(Job const& job, Work const& repeat, Seconds timeout) {
  return in_stages(job, {{1, repeat.seconds}, timeout, false, false}, nullptr,
                   [&](Stages& stages) { stages.repeat(repeat.primaries); });
}

Work size_quickly(Job const& job, double seconds, Seconds timeout) {
  if (!job.engine->simulates_showers()) return {1, seconds};
  auto const run = [&](std::int64_t primaries) { return execute(job, {primaries, 0}, timeout); };
  Success const first = run(job.problem.digest_primaries);
  auto const probe = [&](std::int64_t primaries) { return run(primaries).seconds(); };
  Timing const few{first.samples[0].primaries, first.seconds()};
  return {find_size(few, 1, seconds, probe, job.engine->work_unit(job)).primaries, seconds};
}

void time_in_pairs(Job const& old_job, Job const& new_job, Work const& repeat, Seconds timeout,
                   int count, Pairs& pairs) {
  // Short timings cancel more of the drift.
  Work const work{(repeat.primaries + 2) / 3, repeat.seconds / 3};
  auto const time = [&](Job const& job, std::vector<double>& times) {
    times.push_back(1 / overall_rate(execute(job, work, timeout).samples));
  };
  for (int pair = 0; pair < count; ++pair) {
    if (pair % 2 == 0) time(old_job, pairs.old_seconds);
    time(new_job, pairs.new_seconds);
    if (pair % 2 == 1) time(old_job, pairs.old_seconds);
  }
}

}  // namespace bench
