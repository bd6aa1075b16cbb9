#include "tasks/locations.hpp"

#include <unistd.h>

#include <cstdlib>
#include <set>

#include "catalog/detect.hpp"
#include "results/run_folder.hpp"
#include "support/error.hpp"
#include "support/words.hpp"

namespace bench {
namespace {

/// The folder that holds `problems/` and `systems/`: that of an installation, of a checkout that
/// has moved with its `build/bin/`, or of the checkout that the program was built from.
Path shipped_folder() {
  Path const installed = (programs_folder() / SHOWERBENCH_DATA_FROM_PROGRAMS).lexically_normal();
  Path const above_build = programs_folder().parent_path().parent_path();
  for (Path const& folder : {installed, above_build, Path(SHOWERBENCH_CHECKOUT)}) {
    std::error_code unreadable;
    if (std::filesystem::is_directory(folder / "problems" / "geometry", unreadable)) return folder;
  }
  return installed;
}

/// Those of the current directory first.
std::vector<Path> system_files() {
  std::vector<Path> files = json_files_in(local_systems_folder);
  Path const shipped = shipped_folder() / "systems";
  if (std::error_code absent; !std::filesystem::equivalent(local_systems_folder, shipped, absent)) {
    for (Path const& file : json_files_in(shipped)) files.push_back(file);
  }
  return files;
}

std::optional<FoundSystem> system_named(std::string const& name) {
  for (Path const& file : system_files()) {
    if (file.stem() == name) return FoundSystem{load_system(file), file};
  }
  return std::nullopt;
}

std::optional<FoundSystem> system_with(Hardware const& hardware) {
  for (Path const& file : system_files()) {
    try {
      System system = load_system(file);
      if (describe(system.hardware) == describe(hardware)) return FoundSystem{system, file};
    } catch (InputError const& error) {
      // Another machine's file must not stop this one's run.
      note("{}; passing over that system", error.what());
    }
  }
  return std::nullopt;
}

}  // namespace

Path own_program() {
  // Asked once: a build may replace the file, and the link then says so.
  static Path const program = std::filesystem::read_symlink("/proc/self/exe");
  return program;
}

Path problems_folder(CatalogOptions const& options) {
  if (options.problems.size() > 1) throw InputError("--problems: this command takes one folder");
  return options.problems.empty() ? shipped_folder() / "problems" : Path(options.problems.front());
}

std::vector<Problem> load_catalogue(CatalogOptions const& options) {
  std::vector<Path> folders(options.problems.begin(), options.problems.end());
  if (folders.empty() || options.with_shipped) folders.push_back(problems_folder({}));
  std::map<std::string, Problem> by_name;
  for (Path const& folder : folders) {
    for (Problem const& problem : load_problems(folder)) {
      Path const& first = by_name.emplace(problem.name, problem).first->second.folder;
      if (first == problem.folder) continue;
      throw InputError("{}.json: {} has a problem of that name too; rename one",
                       (first / problem.name).string(), problem.folder.string());
    }
  }
  return list_of(by_name, [](auto const& each) { return each.second; });
}

std::vector<Path> data_folders(CatalogOptions const& options) {
  std::vector<Path> folders(options.data.begin(), options.data.end());
  char const* const variable = std::getenv("SHOWERBENCH_DATA");
  for (std::string const& folder : split(variable ? variable : "", ':'))
    folders.emplace_back(folder);
  return folders;
}

FoundSystem find_system(std::string const& name_or_file, Hardware const& detected) {
  if (name_or_file.ends_with(".json") || name_or_file.find('/') != std::string::npos) {
    return {load_system(name_or_file), name_or_file};
  }
  auto known = name_or_file.empty() ? system_with(detected) : system_named(name_or_file);
  if (!known && name_or_file.empty() && detected.has_amd_gpu()) {
    // A file need not list the graphics that many of AMD's processors have built in.
    known = system_with({detected.cpu_model, detected.cores, {}});
  }
  return known ? *known : FoundSystem{make_system(name_or_file, detected), {}};
}

std::vector<Path> stored_systems(StoreOptions const& options) {
  Path const results = options.results;
  if (is_stored(results / summary_file_name)) {
    throw InputError("{}: that is one run; give its system's folder, or use 'compare'",
                     results.string());
  }
  if (options.all || !runs_in(results).empty()) return systems_in(results);
  if (is_file_name(options.system) && !runs_in(results / options.system).empty())
    return {results / options.system};
  Path const folder = results / find_system(options.system, detect_hardware()).system.name;
  return systems_in(options.system.empty() && runs_in(folder).empty() ? results : folder);
}

Words known_systems(Path const& results) {
  std::set<std::string> names;
  for (Path const& file : system_files()) names.insert(file.stem());
  for (Path const& folder : systems_with_runs(results)) names.insert(folder.filename());
  return {names.begin(), names.end()};
}

Path plot_program() {
  Path const name = "showerbench-plot";
  for (Path const& folder : {programs_folder(), shipped_folder() / ".venv/bin"}) {
    if (::access((folder / name).c_str(), X_OK) == 0) return folder / name;
  }
  return name;
}

}  // namespace bench
