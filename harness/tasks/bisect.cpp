#include "tasks/bisect.hpp"

#include <bit>

#include "gate/work_trials.hpp"
#include "runner/measure.hpp"
#include "runner/turn.hpp"
#include "support/countdown.hpp"
#include "support/table.hpp"
#include "tasks/builds.hpp"
#include "verdicts/bisection.hpp"
#include "verdicts/formats.hpp"
#include "verdicts/physics.hpp"
#include "verdicts/timing.hpp"

namespace bench {
namespace {

constexpr int pairs_per_step = 10;
constexpr int most_pairs_per_step = 40;

/// What went wrong between the ends of the range, and how to tell on which side a commit is.
struct Symptom {
  std::string aspect;
  std::string description;
  std::optional<Ratio> ratio;
  std::function<bool(Job const&)> is_bad;  ///< It throws a `Failure` if it cannot tell.
};

/// Finds a symptom by running the good end and the bad.
class Examination {
 public:
  Examination(Job good, Job bad, BisectOptions const& options)
      : good_(std::move(good)),
        bad_(std::move(bad)),
        timeout_(options.timeout),
        work_(size_quickly(good_, options.seconds, timeout_)),
        counts_(!options.no_instructions && can_be_counted(good_.key) && has_valgrind()) {}

  std::optional<Symptom> find(std::string const& aspect) {
    Success const before = run(good_);
    std::optional<Success> after;
    try {
      after = run(bad_);
    } catch (Failure const& failure) {
      return Symptom{"completion", "it fails: " + failure.message, std::nullopt,
                     [this](Job const& job) { return fails(job); }};
    }
    bool const of_physics = aspect.empty() || aspect == "physics";
    auto symptom = of_physics ? changed_tally(before, *after) : std::nullopt;
    if (!symptom && aspect != "physics") symptom = slowdown_or_work(aspect != "work");
    if (!symptom && of_physics) symptom = changed_digest(before, *after);
    return symptom;
  }

 private:
  Success run(Job const& job) const { return execute(job, work_, timeout_); }

  bool fails(Job const& job) const try {
    run(job);
    return false;
  } catch (Failure const&) {
    return true;
  }

  std::optional<Symptom> changed_tally(Success const& before, Success const& after) const {
    auto const change = compare_tallies(read_tallies(before.result), read_tallies(after.result), 1);
    if (!change || !change->is_significant) return std::nullopt;
    auto const is_bad = [this, change](Job const& job) {
      auto const tallies = read_tallies(run(job).result).by_name;
      if (!tallies.contains(change->name))
        throw Failure{Status::failed, "it has no " + change->name};
      return (tallies.at(change->name).value - change->before.value) / change->shift > 0.5;
    };
    return Symptom{"physics", "it changes " + change->name, change->ratio, is_bad};
  }

  std::optional<Symptom> changed_digest(Success const& before, Success const& after) const {
    auto const digest = before.samples[0].digest;
    if (digest == after.samples[0].digest) return std::nullopt;
    return Symptom{"physics", "it changes the digest, but no tally beyond its error", std::nullopt,
                   [this, digest](Job const& job) { return run(job).samples[0].digest != digest; }};
  }

  /// Counts tell commits apart more surely than a clock, if they explain most of a slowdown.
  std::optional<Symptom> slowdown_or_work(bool is_timed) {
    auto slower = is_timed ? slowdown() : std::nullopt;
    auto const more = more_work();
    if (!slower || !more) return slower ? slower : more;
    if (std::pow(more->ratio->value, 2) > slower->ratio->value) {
      slower->description += ", and take more instructions";
      slower->is_bad = more->is_bad;
    }
    return slower;
  }

  std::optional<Symptom> more_work() {
    if (!counts_) return std::nullopt;
    Verdict const verdict = trials_.judge(bad_);
    if (!verdict.bad) return std::nullopt;
    auto const is_bad = [this, cut = std::log(verdict.ratio->value) / 2](Job const& job) {
      Measured const change = trials_.measure(job);
      note("its instructions over the good end's are {}", describe(Ratio::of_logarithm(change)));
      return change.value > cut;
    };
    return Symptom{"work", verdict.message.value_or(""), verdict.ratio, is_bad};
  }

  std::optional<Symptom> slowdown() const {
    Pairs ends;
    time_in_pairs(good_, bad_, work_, timeout_, confirming_pairs, ends);
    Measured const effect = paired_change(ends);
    note("the bad end's time over the good end's is {}", describe(Ratio::of_logarithm(effect)));
    if (!confirms_slowdown(effect, 1)) return std::nullopt;
    auto const is_bad = [this, cut = effect.value / 2](Job const& job) {
      Pairs pairs;
      Measured change;
      // One wrong step loses the commit for good, so a close call gets more pairs.
      do {
        time_in_pairs(good_, job, work_, timeout_, pairs_per_step, pairs);
        change = paired_change(pairs);
      } while (std::abs(change.value - cut) < change.margin() &&
               std::ssize(pairs.old_seconds) < most_pairs_per_step);
      note("its time over the good end's is {}", describe(Ratio::of_logarithm(change)));
      return change.value > cut;
    };
    return Symptom{"time", "it makes the case slower", Ratio::of_logarithm(effect), is_bad};
  }

  Job good_;
  Job bad_;
  Seconds timeout_;
  Work work_;
  bool counts_;
  WorkTrials trials_{good_, timeout_};
};

}  // namespace

Job job_to_bisect(BisectOptions const& options, Workbench& bench) {
  Job job = bench.job(bench.one_case(options.catalog.selection, "bisect"));
  if (job.geometry.file) return job;
  throw InputError("{}: {}", job.key.name(), job.geometry.message);
}

Culprits find_culprits(BisectOptions const& options, Workbench& bench, Words const& modes) try {
  Builds builds(bench, options.build, options, modes);
  Words const commits = builds.tree().commits(options.range);
  Descriptor const turn = wait_for_turn();
  builds.use(commits.front());
  Job const job = job_to_bisect(options, bench);
  auto const job_at = [&](std::string const& commit) {
    return with_engine(job, builds.other(commit));
  };
  Examination examination(job, job_at(commits.back()), options);
  auto const symptom = examination.find(options.aspect);
  if (!symptom) return {job.key};
  note("{}: {}; searching {}", job.key.name(), symptom->description,
       format_count(commits.size() - 1, "commit"));
  Countdown countdown(std::bit_width(commits.size() - 2));
  auto const [first, last] = bisect(commits.size(), [&](std::size_t index) -> std::optional<bool> {
    try {
      bool const is_bad = symptom->is_bad(job_at(commits[index]));
      countdown.finish(fmt::format("{:.12} is {}", commits[index], is_bad ? "bad" : "good"));
      return is_bad;
    } catch (BuildFailure const& failure) {
      note("passing over {:.12}: {}", commits[index], failure.what());
    } catch (InputError const& error) {
      note("passing over {:.12}: {}", commits[index], error.what());
    } catch (Failure const& failure) {
      note("passing over {:.12}: {}", commits[index], failure.message);
    }
    return std::nullopt;
  });

  Culprits found{job.key, symptom->aspect, symptom->description, symptom->ratio};
  for (std::size_t index = first; index <= last; ++index) {
    found.commits.push_back(commits[index]);
    found.subjects.push_back(builds.tree().subject(commits[index]));
  }
  return found;
} catch (BuildFailure const& failure) {
  fmt::print(stderr, "{}", failure.log);
  throw;
} catch (Failure const& failure) {
  throw std::runtime_error("an end of the range cannot be measured: " + failure.message);
}

}  // namespace bench
