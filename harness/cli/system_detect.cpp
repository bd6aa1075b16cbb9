#include "catalog/detect.hpp"
#include "cli/commands.hpp"
#include "support/error.hpp"
#include "tasks/locations.hpp"

namespace bench {

int detect_command(DetectOptions const& options) {
  Path file = options.output;
  System system =
      make_system(options.name.empty() ? file.stem().string() : options.name, detect_hardware());
  if (system.hardware.gpus.size() > 1) system.site.instances.reset();
  if (file.empty()) file = Path(local_systems_folder) / (system.name + ".json");
  if (file.extension() != ".json") {
    throw InputError("--output {}: expected a file name that ends in .json", file.string());
  }

  if (std::filesystem::exists(file) && !options.force) {
    System const existing = load_system(file);
    if (describe(existing.hardware) != describe(system.hardware)) {
      throw InputError("{}: it describes other hardware ({}); give another --name, or --force",
                       file.string(), describe(existing.hardware));
    }
    system = existing;
    note("{} already describes this machine", file.string());
  } else {
    if (file.has_parent_path()) make_writable_folder(file.parent_path());
    write_atomically(file, system_file_text(system));
  }

  if (options.json) {
    fmt::print("{}", system_file_text(system));
  } else {
    fmt::print("{}: {}\n{}\n", system.name, describe(system.hardware), file.string());
  }
  return exit_success;
}

}  // namespace bench
