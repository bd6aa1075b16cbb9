#include "runner/turn.hpp"

#include <fmt/ranges.h>
#include <sys/stat.h>

#include "catalog/detect.hpp"
#include "support/error.hpp"

namespace bench {

Descriptor wait_for_turn() try {
  std::string const cores = sha256(fmt::to_string(fmt::join(allowed_cpus(), ",")));
  Path const folder =
      std::filesystem::temp_directory_path() / fmt::format("showerbench-{:.12}.lock", cores);
  // Other users wait on it too.
  if (std::filesystem::create_directory(folder)) ::chmod(folder.c_str(), 0755);
  return wait_for_lock(folder, "another showerbench that is measuring on these cores");
} catch (std::system_error const& error) {
  note("cannot tell whether another showerbench is measuring: {}", error.what());
  return Descriptor();
}

Descriptor wait_for_lock(Path const& folder, std::string_view what_for) {
  std::filesystem::create_directories(folder);
  for (int attempt = 0;; ++attempt) {
    Descriptor lock = lock_folder(folder, WhenLocked::give_up);
    if (lock.is_open()) return lock;
    if (attempt == 5) note("waiting for {}", what_for);
    pause_for(Seconds(0.2));
  }
}

}  // namespace bench
