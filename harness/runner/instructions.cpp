#include "runner/instructions.hpp"

#include <fmt/format.h>

#include "support/scratch_folder.hpp"

namespace bench {
namespace {

/// Callgrind takes up to a hundred times as long.
constexpr double longest_native_seconds = 3;
constexpr std::size_t max_profile_bytes = 1024 * mebibyte;

[[noreturn]] void give_up(std::string const& reason) { throw Failure{Status::unsupported, reason}; }

/// One process under Callgrind, with its children.
class CountedRun {
 public:
  CountedRun(Job job, Work const& work, Seconds timeout, Words const& options)
      : success_(run(std::move(job), work, timeout, options)) {}

  Sample const& sample() const { return success_.samples.front(); }
  JsonNode const& result() const { return success_.result; }

  void add_all(InstructionProfile& profile, double weight) const {
    for (Path const& file : std::filesystem::directory_iterator(folder_.path()))
      profile.add(read_file(file, max_profile_bytes), weight);
  }

  /// The last of those that were asked for along the way, which are numbered from 1.
  void add_last_dump(InstructionProfile& profile, double weight) const {
    std::map<int, Path> dumps;
    for (Path const& file : std::filesystem::directory_iterator(folder_.path())) {
      if (file.has_extension()) dumps[std::atoi(file.extension().c_str() + 1)] = file;
    }
    if (dumps.empty()) give_up("Valgrind does not find the benchmark's loop");
    profile.add(read_file(dumps.rbegin()->second, max_profile_bytes), weight);
  }

 private:
  Success run(Job job, Work const& work, Seconds timeout, Words const& options) const {
    job.launcher = {"valgrind", "--quiet", "--trace-children=yes",
                    "--callgrind-out-file=%q{SHOWERBENCH_COUNTS}/%p"};
    job.launcher.insert(job.launcher.end(), callgrind_options.begin(), callgrind_options.end());
    job.launcher.insert(job.launcher.end(), options.begin(), options.end());
    job.division.slots.front().environment["SHOWERBENCH_COUNTS"] = folder_.path();
    return execute(job, work, timeout);
  }

  ScratchFolder folder_{std::filesystem::temp_directory_path()};
  Success success_;
};

void require_brief(Job const& job, Work const& work, Seconds timeout) {
  double const seconds = execute(job, work, timeout).samples.front().wall_seconds;
  if (seconds > longest_native_seconds)
    give_up(fmt::format("a run of {:.0f} s is too long for Valgrind", seconds));
}

/// The difference between two sizes has no set-up in it.
InstructionCount count_showers(Job const& job, Seconds timeout) {
  std::int64_t const unit = job.engine->work_unit(job);
  Work const more{unit + std::max(job.problem.digest_primaries / 4, unit), 0};
  require_brief(job, more, timeout);
  CountedRun const few(job, {unit, 0}, timeout, {});
  CountedRun const many(job, more, timeout, {});
  double const weight = 1 / static_cast<double>(many.sample().primaries - few.sample().primaries);
  InstructionCount count{{}, many.sample().digest};
  many.add_all(count.profile, weight);
  double const with_setup = count.profile.total;
  few.add_all(count.profile, -weight);
  if (!(count.profile.total > 0.01 * with_setup))
    give_up("its instructions hardly grow with its primaries");
  return count;
}

/// The library tries a loop at several lengths, and reports the last.
InstructionCount count_benchmark(Job const& job, Seconds timeout) {
  CountedRun const run(job, {0, 0.2}, timeout,
                       {"--zero-before=benchmark::State::StartKeepRunning*",
                        "--dump-before=benchmark::State::FinishKeepRunning*"});
  JsonNode const first = run.result().elements().front();
  if (run.sample().threads > 1 || first.optional_text("run_type") == "aggregate")
    give_up("it has several threads, or does not tell its iterations");
  InstructionCount count;
  run.add_last_dump(count.profile, 1 / first["iterations"].positive_number());
  return count;
}

InstructionCount count_whole(Job const& job, Seconds timeout) {
  require_brief(job, {}, timeout);
  CountedRun const run(job, {}, timeout, {});
  InstructionCount count;
  run.add_all(count.profile, 1 / static_cast<double>(run.sample().primaries));
  return count;
}

}  // namespace

bool has_valgrind() {
  static bool const found = run_process({{"valgrind", "--version"}}).succeeded();
  return found;
}

InstructionCount count_instructions(Job job, Seconds timeout) {
  job.division = {};
  job.settings = {};
  if (job.engine->simulates_showers()) return count_showers(job, timeout);
  return job.problem.command ? count_whole(job, timeout) : count_benchmark(job, timeout);
}

}  // namespace bench
