#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/locations.hpp"
#include "catalog/detect.hpp"
#include "engines/shower_sim.hpp"
#include "results/run_folder.hpp"
#include "runner/measure.hpp"
#include "support/error.hpp"
#include "support/table.hpp"

namespace bench {
namespace {

/// The header of a new run, all but its name and date.
RunHeader new_header(RunOptions const& options, System const& system, Hardware const& detected,
                     Engine const& engine) {
  std::string const suite = options.catalog.selection.suite.value_or(std::string(default_suite));
  Effort const usual = default_effort(suite);
  Effort const effort{options.repeats.value_or(usual.repeats),
                      options.seconds.value_or(usual.seconds)};
  return {"", "", suite, effort, system, detected, engine.build()};
}

/// The system's newest run, of the given suite if one is given.
std::optional<Path> run_to_resume(Path const& system_folder, RunOptions const& options) {
  if (!options.resume) return std::nullopt;
  auto const& suite = options.catalog.selection.suite;
  for (Path const& run : runs_in(system_folder)) {
    if (!suite || load_summary(run / summary_file_name).header.suite == *suite) return run;
  }
  note("{}: no run to resume; starting one", system_folder.string());
  return std::nullopt;
}

/// The figures of one run are set against each other, so they must all be measured alike.
void require_same_conditions(RunRecord const& record, RunHeader const& now,
                             RunOptions const& options, std::vector<Job> const& jobs) {
  RunHeader const& then = record.header();
  auto const require = [&](bool is_same, std::string const& difference) {
    if (is_same) return;
    throw InputError("cannot resume {}: it ran with {}; leave out --resume to start a new run",
                     then.run, difference);
  };
  auto const build_of = [](RunHeader const& run) {
    return run.build ? run.build->value() : Json();
  };
  require(build_of(then) == build_of(now), "another build of the engine");
  require(describe(then.detected) == describe(now.detected), describe(then.detected));
  require(describe(then.system.hardware) == describe(now.system.hardware), "another system file");
  require(!options.repeats || *options.repeats == then.effort.repeats,
          fmt::format("--repeats {}", then.effort.repeats));
  require(!options.seconds || *options.seconds == then.effort.seconds,
          fmt::format("--seconds {:g}", then.effort.seconds));
  for (CaseSummary const& row : record.summary().cases) {
    for (Job const& job : jobs) {
      if (job.key.problem != row.key.problem || !job.geometry.file) continue;
      require(!was_tried(row.status) || row.input_sha256 == job.geometry.input_sha256,
              "another input or geometry for " + row.key.problem);
    }
  }
}

/// The selected cases that the run still needs.
std::vector<Case> cases_to_run(RunOptions const& options, std::vector<Problem> const& problems,
                               System const& system, RunRecord const& record) {
  Selection const& given = options.catalog.selection;
  bool const follows_plan = !given.suite && given.filters.empty() && !record.plan().empty();
  auto cases = follows_plan
                   ? record.plan()
                   : select_cases(problems, system, {record.header().suite, given.filters});
  std::erase_if(cases, [&](Case const& key) {
    CaseSummary const* const row = record.find(key);
    return row && (row->status == Status::ok || (is_failure(row->status) && !options.retry));
  });
  return cases;
}

std::vector<Job> make_jobs(std::vector<Case> const& cases, std::vector<Problem> const& problems,
                           std::vector<Path> const& data, int cores) {
  std::vector<Job> jobs;
  for (Case const& key : cases) {
    Problem const& problem = problem_of(key, problems);
    bool const is_known = !jobs.empty() && &jobs.back().problem == &problem;
    jobs.push_back(
        {key, problem, is_known ? jobs.back().geometry : find_geometry(problem, data), cores});
  }
  return jobs;
}

std::size_t count_runnable(Engine const& engine, std::vector<Job> const& jobs) {
  return std::ranges::count_if(jobs, [&](Job const& job) { return !find_obstacle(engine, job); });
}

std::string describe_work(Engine const& engine, std::vector<Job> const& jobs,
                          RunHeader const& header) {
  double const seconds = count_runnable(engine, jobs) * expected_case_seconds(header.effort);
  return fmt::format("{} on {}, {} of {:g} s each: about {}", format_count(jobs.size(), "case"),
                     header.system.name, format_count(header.effort.repeats, "repeat"),
                     header.effort.seconds, format_duration(seconds));
}

void print_dry_run(Engine const& engine, std::vector<Job> const& jobs, RunHeader const& header,
                   SizeBook const& sizes, RunOptions const& options) {
  Table table({{"case"}, {"plan"}});
  Json cases = Json::array();
  for (Job const& job : jobs) {
    auto const obstacle = find_obstacle(engine, job);
    auto const size = options.resize ? std::nullopt : sizes.find(job);
    std::string plan = size ? fmt::format("{} primaries a repeat", size->primaries) : "to be sized";
    if (obstacle) plan = name_of(obstacle->status) + ": " + obstacle->message;
    table.add_row({job.key.name(), plan});
    cases.emplace_back(job.key).update(
        {{"plan", plan}, {"primaries", size ? Json(size->primaries) : Json()}});
  }
  if (options.json) {
    fmt::print("{}", json_text({{"format", file_format}, {"cases", cases}}));
  } else {
    fmt::print("{}\n{}\n", table.text(), describe_work(engine, jobs, header));
  }
}

/// Returns whether it got to the end.
bool run_jobs(Engine const& engine, std::vector<Job> const& jobs, MeasureSettings const& settings,
              SizeBook& sizes, RunFolder& folder) {
  catch_interrupts();
  try {
    Progress progress(jobs.size(), count_runnable(engine, jobs), settings.effort);
    for (Job const& job : jobs) {
      folder.store(measure(engine, job, settings, sizes, progress));
      progress.finish_case(*folder.record().find(job.key));
    }
  } catch (Interrupted const&) {
    note("interrupted; the finished cases are stored, and --resume runs the rest");
    return false;
  }
  return true;
}

}  // namespace

int run_command(RunOptions const& options) {
  auto const problems = load_problems(problems_folder(options.catalog));
  Hardware const detected = detect_hardware();
  System const system = find_system(options.catalog.system, detected);
  if (describe(system.hardware) != describe(detected)) {
    note("the file of {} describes {}, but this machine has {}", system.name,
         describe(system.hardware), describe(detected));
  }
  Seconds const timeout(options.timeout);
  ShowerSim const engine(
      options.engine.empty() ? programs_folder() / Case().engine : Path(options.engine), timeout);

  Path const system_folder = Path(options.results) / system.name;
  RunHeader const present = new_header(options, system, detected, engine);
  auto const resumed = run_to_resume(system_folder, options);
  std::optional<RunFolder> folder;
  if (resumed && !options.dry_run) folder.emplace(RunFolder::reopen(*resumed));
  RunRecord const before = folder    ? folder->record()
                           : resumed ? RunRecord::load(*resumed)
                                     : RunRecord(present);
  RunHeader const& header = before.header();

  auto const cases = cases_to_run(options, problems, system, before);
  auto const jobs = make_jobs(cases, problems, data_folders(options.catalog),
                              std::min(system.hardware.cores, detected.cores));
  if (resumed) require_same_conditions(before, present, options, jobs);
  SizeBook sizes(system_folder, detected, header.effort.seconds);
  if (options.dry_run) {
    print_dry_run(engine, jobs, header, sizes, options);
    return exit_success;
  }

  if (!folder) folder.emplace(RunFolder::create(system_folder, header));
  folder->plan(cases);
  note("{}", describe_work(engine, jobs, header));
  bool const finished =
      run_jobs(engine, jobs, {header.effort, timeout, options.resize}, sizes, *folder);

  Summary const summary = folder->record().summary();
  bool const agree = print_summary(summary, options.json);
  if (!options.json) fmt::print("{}\n", folder->path().string());
  bool const has_failure = std::ranges::any_of(summary.cases, is_failure, &CaseSummary::status);
  return finished && agree && !has_failure ? exit_success : exit_failure;
}

}  // namespace bench
