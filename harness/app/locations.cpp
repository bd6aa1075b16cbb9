#include "app/locations.hpp"

#include <cstdlib>
#include <sstream>

#include "support/error.hpp"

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

std::optional<System> system_named(std::string const& name) {
  for (Path const& file : system_files()) {
    if (file.stem() == name) return load_system(file);
  }
  return std::nullopt;
}

std::optional<System> system_with(Hardware const& hardware) {
  for (Path const& file : system_files()) {
    try {
      System system = load_system(file);
      if (describe(system.hardware) == describe(hardware)) return system;
    } catch (InputError const& error) {
      // Another machine's file must not stop this one's run.
      note("{}; passing over that system", error.what());
    }
  }
  return std::nullopt;
}

}  // namespace

Path programs_folder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

Path problems_folder(CatalogOptions const& options) {
  return options.problems.empty() ? shipped_folder() / "problems" : Path(options.problems);
}

std::vector<Path> data_folders(CatalogOptions const& options) {
  std::vector<Path> folders(options.data.begin(), options.data.end());
  char const* const variable = std::getenv("SHOWERBENCH_DATA");
  std::istringstream list(variable ? variable : "");
  for (std::string folder; std::getline(list, folder, ':');) folders.emplace_back(folder);
  return folders;
}

FoundSystem find_system(std::string const& name_or_file, Hardware const& detected) {
  if (name_or_file.ends_with(".json") || name_or_file.find('/') != std::string::npos) {
    return {load_system(name_or_file), true};
  }
  auto const known = name_or_file.empty() ? system_with(detected) : system_named(name_or_file);
  return {known ? *known : make_system(name_or_file, detected), known.has_value()};
}

}  // namespace bench
