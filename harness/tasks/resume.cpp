#include "tasks/resume.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/table.hpp"

namespace bench {

std::optional<Path> run_to_resume(Path const& system_folder, RunOptions const& options) {
  if (!options.resume) return std::nullopt;
  auto const& suite = options.catalog.selection.suite;
  for (Path const& run : runs_in(system_folder)) {
    RunHeader const header = load_summary(run / summary_file_name).header;
    if (!header.imported && (!suite || header.suite == *suite)) return run;
  }
  return std::nullopt;
}

void require_same_conditions(RunRecord const& record, RunHeader const& now,
                             RunOptions const& options, std::vector<Job> const& jobs) {
  RunHeader const& then = record.header();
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

std::vector<Case> cases_to_run(RunOptions const& options, Workbench& bench,
                               RunRecord const& record) {
  Selection const& given = options.catalog.selection;
  bool const follows_plan =
      !given.suite && given.filters.empty() && given.choices.is_open() && !record.plan().empty();
  RunHeader const& header = record.header();
  Choices const& choices = given.choices.is_open() ? header.choices : given.choices;
  auto cases = follows_plan ? record.plan() : bench.select({header.suite, given.filters, choices});
  std::erase_if(cases, [&](Case const& key) {
    CaseSummary const* const row = record.find(key);
    return row && (row->status == Status::ok || (is_failure(row->status) && !options.retry));
  });
  return cases;
}

}  // namespace bench
