#include "tasks/workbench.hpp"

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "catalog/detect.hpp"
#include "engines/execute.hpp"
#include "support/error.hpp"
#include "tasks/locations.hpp"

namespace bench {
namespace {

template<class Enum>
Enum named(std::string const& name, std::span<std::string_view const> names) {
  return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

std::vector<EngineEntry> entries_of(CatalogOptions const& options, Site const& site) {
  std::vector<EngineEntry> entries = site.engines;
  if (entries.empty()) entries = {{Case().engine}};
  if (!options.adapter.empty()) {
    auto const adapter = named<Adapter>(options.adapter, adapter_names);
    Path const program = options.engine.empty() ? options.program : options.engine;
    if (program.empty() && adapter != Adapter::shower_sim)
      throw InputError("--adapter requires --engine, or --program where it is built (see --help)");
    std::string name = program.filename();
    if (adapter <= Adapter::celer_sim || !is_file_name(name)) name = options.adapter;
    entries = {{name, adapter, program}};
  }
  if (!options.engine.empty()) entries.front().program = options.engine;
  for (EngineEntry& entry : entries) {
    if (entry.program.empty()) entry.program = programs_folder() / Case().engine;
  }
  return entries;
}

}  // namespace

Workbench::Workbench(CatalogOptions const& options, Seconds timeout)
    : timeout_(timeout), problems_(load_catalogue(options)), detected_(detect_hardware()) {
  FoundSystem const found = find_system(options.system, detected_);
  system_ = found.system;
  file_ = found.file;
  if (!system_.site.environment.empty()) {
    for (auto const& [name, value] : system_.site.environment)
      ::setenv(name.c_str(), value.c_str(), 1);
    detected_ = detect_hardware();
  }
  data_ = data_folders(options);
  division_ = divide_node(system_, detected_, allowed_cpus());
  for (EngineEntry const& entry : entries_of(options, system_.site))
    engines_.push_back(make_engine(entry));
}

std::unique_ptr<Engine> Workbench::variant(Path const& program, Path const& folder) const {
  EngineEntry entry = main_engine();
  entry.folder = folder;
  entry.program = program;
  auto engine = make_engine(entry);
  engine->prepare(timeout_);
  return engine;
}

bool Workbench::has_quick_problems() const {
  return std::ranges::any_of(engines_.front()->problems(problems_), [](Problem const* problem) {
    return problem->is_in_suite(quick_suite, cpu_mode);
  });
}

std::vector<Case> Workbench::select(Selection const& selection) {
  std::vector<Case> cases;
  for (auto const& engine : engines_) {
    if (!engine->simulates_showers()) engine->prepare(timeout_);
    EngineEntry const& entry = engine->entry();
    for (Problem const* const each : engine->problems(problems_)) {
      Problem const& problem = *each;
      for (std::string const& mode : system_.modes) {
        if (selection.suite && !problem.is_in_suite(*selection.suite, mode)) continue;
        if (!entry.modes.empty() && !contains(entry.modes, mode)) continue;
        for (Case const& key : engine->cases(problem, mode, system_.choices, selection))
          cases.push_back(key);
      }
    }
  }
  return select_cases(cases, system_, selection);
}

Case Workbench::one_case(Selection const& selection, std::string_view command) {
  auto cases = select(selection);
  std::erase_if(cases, [&](Case const& key) { return key.engine != main_engine().name; });
  if (!std::ranges::all_of(cases, &Case::is_variation) && selection.choices.is_open()) {
    std::erase_if(cases, std::mem_fn(&Case::is_variation));
  }
  if (cases.size() == 1) return cases.front();
  throw InputError(
      "{} takes one case, and {} match; name one as PROBLEM/MODE (see 'showerbench list')", command,
      cases.size());
}

Engine& Workbench::engine_of(Case const& key) {
  for (auto const& engine : engines_) {
    if (engine->entry().name == key.engine) return *engine;
  }
  throw InputError("the case {} needs the engine {}, which {} does not have", key.name(),
                   key.engine, system_.name);
}

Problem const* Workbench::find_problem(Engine const& engine, Case const& key) const {
  auto const problems = engine.problems(problems_);
  auto const found = std::ranges::find(problems, key.problem, &Problem::name);
  return found == problems.end() ? nullptr : *found;
}

Job Workbench::job(Case const& key) {
  Engine& engine = engine_of(key);
  if (!engine.simulates_showers()) engine.prepare(timeout_);
  Problem const* const problem = find_problem(engine, key);
  if (problem == nullptr) {
    throw InputError("the case {} has no problem file; give its folder in --problems", key.name());
  }
  EngineEntry const& entry = engine.entry();
  GeometryLookup geometry{entry.program, sha256(key.problem), ""};
  if (engine.simulates_showers() || problem->command) {
    auto const [known, is_new] = geometries_.try_emplace(key.problem);
    if (is_new) known->second = find_geometry(*problem, data_);
    geometry = known->second;
  }
  if (entry.input || !entry.arguments.empty()) {
    auto const with_entry = [&](std::string const& hash) {
      return sha256(json_text({hash, entry.input, entry.arguments}));
    };
    geometry.input_sha256 = with_entry(geometry.input_sha256);
    if (auto& bare = geometry.bare_input_sha256) bare = with_entry(*bare);
  }
  return {key, &engine, *problem, geometry, division_, output_folder_};
}

std::vector<Job> Workbench::prepared_jobs(std::vector<Case> const& cases) {
  std::vector<Job> jobs;
  for (Case const& key : cases) {
    engine_of(key).prepare(timeout_);
    jobs.push_back(job(key));
  }
  return jobs;
}

Job Workbench::job_to_study(Case const& key) {
  if (engine_of(key).entry().adapter != Adapter::shower_sim) {
    throw InputError("{}: only the cases of shower-sim can be tuned or scaled", key.name());
  }
  Job prepared = prepared_jobs({key}).front();
  if (auto const obstacle = find_obstacle(prepared)) {
    throw InputError("{}: {}", key.name(), obstacle->message);
  }
  return prepared;
}

TuningConditions Workbench::tuning_conditions(Job const& job) const {
  return {job.key,
          describe(detected_),
          job.geometry.input_sha256,
          job.division.cores,
          std::ssize(job.division.slots),
          job.geometry.bare_input_sha256};
}

std::vector<EngineRecord> Workbench::engine_records() const {
  std::vector<EngineRecord> records;
  for (auto const& engine : engines_) {
    if (engine->is_prepared()) records.push_back(engine->record());
  }
  return records;
}

void Workbench::note_system() const {
  if (file_.empty()) {
    note("no system file for {}: using this machine as detected ({})", system_.name,
         describe(detected_));
  } else if (describe(system_.hardware) != describe(detected_)) {
    note("the file of {} describes {}, but this machine has {}", system_.name,
         describe(system_.hardware), describe(detected_));
  }
}

Launch Workbench::launch(MeasureOptions const& options) const {
  Words command = options.command_line;
  command.insert(command.begin(), own_program());
  // The job's node need not look like this one, by which the system was found.
  if (options.catalog.system.empty()) {
    command.push_back("--system=" + (file_.empty() ? system_.name : file_.string()));
  }
  return {system_,
          options.launcher.empty() ? usual_launcher(system_)
                                   : named<Launcher>(options.launcher, launcher_names),
          command};
}

}  // namespace bench
