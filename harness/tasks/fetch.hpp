#pragma once

#include "tasks/options.hpp"

namespace bench {

/// An outside file, and what became of it.
struct FetchedFile {
  std::string name;
  OutsideFile outside;
  Words problems{};      ///< Those that need it.
  std::string status{};  ///< present, fetched, to-fetch (in a dry run), no-url or failed.
  std::optional<std::string> message{};
};

/// Downloads what the chosen problems lack in the folder. It replaces no file.
std::vector<FetchedFile> fetch_outside_files(FetchOptions const& options);

}  // namespace bench
