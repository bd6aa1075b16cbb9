#include "tasks/run.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "runner/instructions.hpp"
#include "runner/measure.hpp"
#include "support/table.hpp"
#include "tasks/shelf.hpp"
#include "verdicts/replay.hpp"

namespace bench {
namespace {

/// The header of a new run, all but its name, its date and its engines.
RunHeader new_header(RunOptions const& options, Workbench const& bench) {
  Selection const& selection = options.catalog.selection;
  std::string const suite = selection.suite.value_or(std::string(default_suite));
  Effort const usual = default_effort(suite);
  Effort const effort{options.repeats.value_or(usual.repeats),
                      options.seconds.value_or(usual.seconds)};
  return {.suite = suite,
          .effort = effort,
          .system = bench.system(),
          .detected = bench.detected(),
          .filters = selection.filters,
          .choices = selection.choices,
          .is_nightly = options.is_nightly};
}

std::size_t count_runnable(std::vector<Job> const& jobs) {
  return std::ranges::count_if(jobs, [](Job const& job) { return !find_obstacle(job); });
}

std::string describe_work(std::vector<Job> const& jobs, RunHeader const& header) {
  double const seconds = count_runnable(jobs) * expected_case_seconds(header.effort);
  return fmt::format("{} on {}, {} of {:g} s each: about {}", format_count(jobs.size(), "case"),
                     header.system.name, format_count(header.effort.repeats, "repeat"),
                     header.effort.seconds, format_duration(seconds));
}

/// The figures of one run are set against each other, so they must all be measured alike.
/// Throws `CannotResume`, naming the difference, if the jobs would not be.
void require_same_conditions(RunRecord const& record, RunHeader const& now,
                             RunOptions const& options, std::vector<Job> const& jobs) {
  RunHeader const& then = record.header;
  auto const require = [&](bool is_same, std::string const& difference) {
    if (is_same) return;
    throw CannotResume("cannot resume {}: it ran with {}", then.run, difference);
  };
  for (EngineRecord const& engine : now.engines) {
    auto const* const earlier = then.find_engine(engine.name);
    require(!earlier || Json(earlier->build) == Json(engine.build), "another build of the engine");
  }
  require(describe(then.detected) == describe(now.detected), describe(then.detected));
  require(describe(then.system.hardware) == describe(now.system.hardware), "another system file");
  require(!options.repeats || *options.repeats == then.effort.repeats,
          fmt::format("--repeats {}", then.effort.repeats));
  require(!options.seconds || *options.seconds == then.effort.seconds,
          fmt::format("--seconds {:g}", then.effort.seconds));
  for (CaseSummary const& row : record.summary().cases) {
    for (Job const& job : jobs) {
      if (job.key.problem != row.key.problem || job.key.engine != row.key.engine ||
          !job.geometry.file)
        continue;
      require(!was_tried(row.status) || job.geometry.has_hash(row.input_sha256),
              "another input or geometry for " + row.key.problem);
      require(row.instances == std::ssize(job.division.slots),
              format_count(row.instances, "instance"));
    }
  }
}

/// The selected cases that the run still needs. With no selection, those that it has planned.
std::vector<Case> cases_to_run(RunOptions const& options, Workbench& bench,
                               RunRecord const& record) {
  Selection const& given = options.catalog.selection;
  bool const follows_plan =
      !given.suite && given.filters.empty() && given.choices.is_open() && !record.plan.empty();
  RunHeader const& header = record.header;
  Choices const& choices = given.choices.is_open() ? header.choices : given.choices;
  auto cases = follows_plan ? record.plan : bench.select({header.suite, given.filters, choices});
  std::erase_if(cases, [&](Case const& key) {
    CaseSummary const* const row = record.find(key);
    return row && (row->status == Status::ok || (is_failure(row->status) && !options.retry));
  });
  return cases;
}

/// Throws `InputError` if they cannot be added to a run that has begun.
std::vector<Job> jobs_for(RunOptions const& options, Workbench& bench, RunRecord const& before,
                          bool is_checked) {
  auto jobs = bench.prepared_jobs(cases_to_run(options, bench, before));
  RunHeader now = new_header(options, bench);
  now.engines = bench.engine_records();
  if (is_checked) require_same_conditions(before, now, options, jobs);
  return jobs;
}

void apply_tunings(RunOptions const& options, Workbench const& bench, std::vector<Job>& jobs) {
  for (Job& job : jobs) {
    if (options.no_tuning || find_obstacle(job)) continue;
    job.settings =
        tuned_settings(bench.system_folder(options.results), bench.tuning_conditions(job));
    if (!job.settings.empty()) note("{} is tuned: {}", job.key.name(), job.settings.text());
  }
}

/// Gives a night's results their counts of instructions.
class InstructionBook {
 public:
  /// Call it before tonight's run is made.
  InstructionBook(RunOptions const& options, Path const& system_folder)
      : timeout_(options.timeout), is_wanted_(options.is_nightly && !options.no_instructions) {
    if (auto const runs = runs_in(system_folder); is_wanted_ && !runs.empty()) try {
        last_ = load_summary(runs.front() / summary_file_name);
      } catch (InputError const&) {
        last_.reset();  // The verdicts name it.
      }
  }

  void complete(Job const& job, CaseResult& result, Progress const& progress) const {
    Path const& program = job.engine->entry().program;
    // Such a script is some other program's stand-in, and says nothing of that one's changes.
    bool const is_wrapper = job.engine->simulates_showers() && is_script(program);
    if (!is_wanted_ || result.status != Status::ok || !can_be_counted(job.key) ||
        job.key.is_variation() || is_wrapper || !has_valgrind()) {
      return;
    }
    if ((result.instructions = known(job))) return;
    progress.begin_stage(job.key, "counting instructions");
    try {
      result.instructions = count_instructions(job, timeout_).profile.total;
    } catch (Failure const& failure) {
      if (was_tried(failure.status))
        note("{}: its instructions are not counted: {}", job.key.name(), failure.message);
    }
  }

 private:
  /// The last night's, if that had this executable and this input.
  std::optional<double> known(Job const& job) const {
    if (!last_ || !job.engine->simulates_showers() ||
        last_->header.sha256_of(job.key.engine) != job.engine->record().sha256) {
      return std::nullopt;
    }
    auto const* const row = find_by(last_->cases, job.key, &CaseSummary::key);
    return row && row->input_sha256 == job.geometry.input_sha256 ? row->instructions : std::nullopt;
  }

  Seconds timeout_;
  bool is_wanted_;
  std::optional<Summary> last_;
};

}  // namespace

PlannedRun plan_run(RunOptions const& options, Workbench& bench) {
  Path const system_folder = bench.system_folder(options.results);
  Launch const launch = bench.launch(options);
  auto const resumed = run_to_resume(system_folder, options);
  RunRecord const before =
      resumed ? RunRecord::load(*resumed) : RunRecord{new_header(options, bench)};
  // A job may run on other hardware than this.
  auto jobs = jobs_for(options, bench, before, resumed && !launch.is_needed());
  if (!launch.is_needed()) {
    bench.note_system();
    apply_tunings(options, bench, jobs);
  }
  return {jobs, SizeBook(system_folder, bench.detected(), before.header.effort.seconds),
          describe_work(jobs, before.header)};
}

FinishedRun perform_run(RunOptions const& options, Workbench& bench) {
  Path const system_folder = bench.system_folder(options.results);
  auto const resumed = run_to_resume(system_folder, options);
  InstructionBook const instructions(options, system_folder);
  std::optional<RunFolder> folder;
  if (resumed) folder.emplace(RunFolder::reopen(*resumed));
  RunRecord const before = folder ? folder->record() : RunRecord{new_header(options, bench)};
  Effort const effort = before.header.effort;
  auto jobs = jobs_for(options, bench, before, resumed.has_value());
  if (!folder) folder.emplace(RunFolder::create(system_folder, before.header));

  // Remarks wait until here, so that bad input gets its one line and no other.
  bench.note_system();
  for (std::string const& damage : before.damage) note("{}", damage);
  if (options.resume && !resumed)
    note("{}: no run to resume; starting one", system_folder.string());
  apply_tunings(options, bench, jobs);
  folder->plan(list_of(jobs, &Job::key), bench.engine_records());
  note("{}", describe_work(jobs, before.header));

  SizeBook sizes(system_folder, bench.detected(), effort.seconds);
  MeasureSettings const settings{effort, Seconds(options.timeout), options.resize,
                                 !options.no_energy};
  constexpr std::string_view advice = "the finished cases are stored, and --resume runs the rest";
  bool was_interrupted = false;
  try {
    Progress progress(jobs.size(), count_runnable(jobs), effort);
    for (Job const& job : jobs) {
      CaseResult result = measure(job, settings, sizes, progress);
      instructions.complete(job, result, progress);
      folder->store(result);
      progress.finish_case(*folder->record().find(job.key), !find_obstacle(job));
    }
  } catch (Interrupted const&) {
    note("interrupted; {}", advice);
    was_interrupted = true;
  } catch (std::system_error const& error) {
    throw std::runtime_error(fmt::format("{}; {}", error.what(), advice));
  }
  record_standing(folder->path());
  return {folder->path(), folder->record().summary(), was_interrupted};
}

std::optional<Path> run_to_resume(Path const& system_folder, RunOptions const& options) {
  if (!options.resume) return std::nullopt;
  auto const& suite = options.catalog.selection.suite;
  for (Path const& run : runs_in(system_folder)) {
    RunHeader const header = load_summary(run / summary_file_name).header;
    if (header.imported || (suite && header.suite != *suite)) continue;
    return is_stored(run / pruned_mark_name) ? std::nullopt : std::optional(run);
  }
  return std::nullopt;
}

}  // namespace bench
