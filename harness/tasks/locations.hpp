#pragma once

#include <vector>

#include "tasks/options.hpp"

namespace bench {

/// Where `system detect` writes, and the first place where systems are looked for.
inline constexpr char local_systems_folder[] = "systems";

/// The running executable, and its folder.
Path own_program();
inline Path programs_folder() { return own_program().parent_path(); }

/// For a command that takes one folder: `--problems`, or that of the problems that ship.
Path problems_folder(CatalogOptions const& options);

/// The problems of each `--problems`, and those that ship if there is none or they are asked for.
/// Throws `InputError` if two have one name.
std::vector<Problem> load_catalogue(CatalogOptions const& options);

/// The folders of `--data`, then those of SHOWERBENCH_DATA.
std::vector<Path> data_folders(CatalogOptions const& options);

struct FoundSystem {
  System system;
  Path file;  ///< Empty if there is none.
};

/// The system of that name or file; with neither, the one whose file describes this hardware.
/// Where there is no file, it is this machine as detected.
FoundSystem find_system(std::string const& name_or_file, Hardware const& detected);

/// The folders of the systems whose runs are meant: the one that is named, or else this machine's
/// if it has runs, or else all. Throws `InputError` if there are none.
std::vector<Path> stored_systems(StoreOptions const& options);

/// The names of the systems that have a file, or runs in a folder of results.
Words known_systems(Path const& results);

/// `showerbench-plot`: beside this program, in the checkout's `.venv`, or else wherever PATH has
/// it.
Path plot_program();

}  // namespace bench
