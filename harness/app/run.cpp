#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/locations.hpp"
#include "app/resume.hpp"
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
    Json primaries;
    std::string plan = "to be sized";
    if (auto const size = sizes.find(job); size && !options.resize) {
      primaries = size->primaries;
      plan = fmt::format("{} primaries a repeat", size->primaries);
    }
    if (obstacle) plan = name_of(obstacle->status) + ": " + obstacle->message;
    table.add_row({job.key.name(), plan});
    cases.emplace_back(job.key).update({{"plan", plan}, {"primaries", primaries}});
  }
  if (options.json) {
    fmt::print("{}", json_text({{"format", file_format}, {"cases", cases}}));
  } else {
    fmt::print("{}\n{}\n", table.text(), describe_work(engine, jobs, header));
  }
}

void note_system(FoundSystem const& found, Hardware const& detected) {
  auto const& [system, has_file] = found;
  if (!has_file) {
    note("no system file for {}: using this machine as detected ({})", system.name,
         describe(detected));
  } else if (describe(system.hardware) != describe(detected)) {
    note("the file of {} describes {}, but this machine has {}", system.name,
         describe(system.hardware), describe(detected));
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
  FoundSystem const found = find_system(options.catalog.system, detected);
  System const& system = found.system;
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
  if (!folder && !options.dry_run) folder.emplace(RunFolder::create(system_folder, header));

  // Remarks wait until here, so that bad input gets its one line and no other.
  note_system(found, detected);
  if (options.resume && !resumed) {
    note("{}: no run to resume; starting one", system_folder.string());
  }
  SizeBook sizes(system_folder, detected, header.effort.seconds);
  if (options.dry_run) {
    print_dry_run(engine, jobs, header, sizes, options);
    return exit_success;
  }

  folder->plan(cases);
  note("{}", describe_work(engine, jobs, header));
  bool const finished =
      run_jobs(engine, jobs, {header.effort, timeout, options.resize}, sizes, *folder);

  Summary const summary = folder->record().summary();
  bool const agree = print_summary(summary, options.json);
  fmt::print(options.json ? stderr : stdout, "{}\n", folder->path().string());
  bool const has_failure = std::ranges::any_of(summary.cases, is_failure, &CaseSummary::status);
  return finished && agree && !has_failure ? exit_success : exit_failure;
}

}  // namespace bench
