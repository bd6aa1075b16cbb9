#include "results/run_folder.hpp"

#include <algorithm>
#include <thread>

#include "support/dates.hpp"
#include "support/error.hpp"

namespace bench {
namespace {

/// By problem, then in the order of the modes, however the run was divided into jobs.
void sort_cases(std::vector<Case>& cases) {
  std::ranges::stable_sort(cases, {}, [](Case const& key) {
    return std::tuple(key.problem, key.engine, key.navigator, key.precision,
                      std::ranges::find(mode_names, key.mode));
  });
}

}  // namespace

std::vector<Path> runs_in(Path const& system_folder) {
  std::vector<Path> runs = entries_in(system_folder);
  std::erase_if(runs, [](Path const& folder) { return !is_stored(folder / summary_file_name); });
  std::ranges::reverse(runs);
  return runs;
}

Path find_run(Path const& given) {
  if (given.filename() == summary_file_name)
    return given.has_parent_path() ? given.parent_path() : ".";
  if (is_stored(given / summary_file_name)) return given;
  std::vector<Path> runs;
  for (Path const& system_folder : systems_in(given))
    runs.push_back(runs_in(system_folder).front());
  return std::ranges::max(runs, {}, &Path::filename);
}

std::vector<Path> systems_with_runs(Path const& results) {
  std::vector<Path> systems = entries_in(results);
  std::erase_if(systems, [](Path const& folder) { return runs_in(folder).empty(); });
  return systems;
}

std::vector<Path> systems_in(Path const& given) {
  if (!runs_in(given).empty()) return {given};
  std::error_code absent;
  std::filesystem::directory_iterator const opened(given, absent);
  if (absent) throw InputError("{}: no run there ({})", given.string(), absent.message());
  std::vector<Path> systems = systems_with_runs(given);
  if (systems.empty())
    throw InputError("{}: no run there (no {})", given.string(), summary_file_name);
  return systems;
}

RunRecord RunRecord::load(Path const& folder) {
  Summary const summary = load_summary(folder / summary_file_name);
  RunRecord record{summary.header};
  record.plan = summary.pending;
  for (CaseSummary const& row : summary.cases) record.plan.push_back(row.key);
  sort_cases(record.plan);
  for (Case const& key : record.plan) {
    Path const file = folder / case_file(key);
    if (!is_stored(file)) continue;
    try {
      CaseResult const result = load_case_result(file);
      if (result.key != key) throw InputError("{}: it holds {}", file.string(), result.key.name());
      record.finished.emplace(key.name(), summarise(result));
    } catch (InputError const& error) {
      record.damage.push_back(fmt::format("{}; the case counts as not run", error.what()));
    }
  }
  return record;
}

CaseSummary const* RunRecord::find(Case const& key) const {
  auto const found = finished.find(key.name());
  return found == finished.end() ? nullptr : &found->second;
}

Summary RunRecord::summary() const {
  Summary summary{header, {}, {}};
  for (Case const& key : plan) {
    if (CaseSummary const* row = find(key)) {
      summary.cases.push_back(*row);
    } else {
      summary.pending.push_back(key);
    }
  }
  add_speedups(summary.cases);
  return summary;
}

RunFolder RunFolder::create(Path const& system_folder, RunHeader header) {
  make_writable_folder(system_folder);
  std::optional<std::time_t> given = parse_date(header.started);
  while (true) {
    header.run = header.started = format_date(given ? (*given)++ : std::time(nullptr));
    std::erase(header.run, ':');
    Path const folder = system_folder / header.run;
    if (std::filesystem::create_directory(folder)) {
      return {folder, lock_folder(folder, WhenLocked::wait), {std::move(header)}};
    }
    // Another run has this second's name.
    if (!given) std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

RunFolder RunFolder::reopen(Path const& folder) {
  make_writable_folder(folder);
  Descriptor lock = lock_folder(folder, WhenLocked::give_up);
  if (!lock.is_open()) throw InputError("{}: another process is running it", folder.string());
  if (is_stored(folder / pruned_mark_name)) throw InputError("{}: it is pruned", folder.string());
  remove_drafts(folder);
  return {folder, std::move(lock), RunRecord::load(folder)};
}

void RunFolder::plan(std::vector<Case> const& cases, std::vector<EngineRecord> const& engines) {
  RunHeader& header = record_.header;
  for (EngineRecord const& engine : engines) {
    if (header.find_engine(engine.name)) continue;
    header.engines.push_back(engine);
    if (!header.build && engine.adapter == adapter_names[0]) header.build = engine.build;
  }
  for (Case const& key : cases) {
    if (!contains(record_.plan, key)) record_.plan.push_back(key);
  }
  sort_cases(record_.plan);
  write_summary();
}

void RunFolder::store_all(std::vector<CaseResult> const& results) {
  for (CaseResult const& result : results) write_case(result);
  plan(list_of(results, &CaseResult::key), {});
}

void RunFolder::store(CaseResult const& result) {
  write_case(result);
  write_summary();
}

void RunFolder::write_case(CaseResult const& result) {
  store_case_result(path_, result);
  record_.finished.insert_or_assign(result.key.name(), summarise(result));
}

void RunFolder::write_summary() const {
  write_atomically(path_ / summary_file_name, summary_file_text(record_.summary()));
}

}  // namespace bench
