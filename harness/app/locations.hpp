#pragma once

#include <vector>

#include "app/commands.hpp"

namespace bench {

/// Where `system detect` writes, and the first place where systems are looked for.
inline constexpr char local_systems_folder[] = "systems";

/// The folder of the running executable.
Path programs_folder();

/// `--problems`, or the problems that ship with the program.
Path problems_folder(CatalogOptions const& options);

/// The folders of `--data`, then those of SHOWERBENCH_DATA.
std::vector<Path> data_folders(CatalogOptions const& options);

struct FoundSystem {
  System system;
  bool has_file = false;
};

/// The system of that name or file; with neither, the one whose file describes this hardware.
/// Where there is no file, it is this machine as detected.
FoundSystem find_system(std::string const& name_or_file, Hardware const& detected);

}  // namespace bench
