#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/json.hpp"

namespace bench {

inline constexpr double usual_max_lost_tracks = 0.01;

/// A geometry that does not ship with the problem.
struct OutsideFile {
  std::string source;  ///< Where to get it.
  std::string sha256;
};

/// What to simulate, whatever the system and the mode.
struct Problem {
  std::string name;
  std::string description;
  Path folder;  ///< Absolute. The problem's own paths are relative to it.
  std::string geometry;
  std::optional<OutsideFile> outside;
  std::vector<std::string> suites;
  std::int64_t per_event;
  std::int64_t digest_primaries;
  double max_lost_tracks;  ///< For each primary.
  JsonNode input;          ///< The engine's input, less the geometry, the amount of work and `run`.
};

/// The problem of each `.json` file in the folder, sorted by name.
std::vector<Problem> load_problems(Path const& folder);

/// A problem's geometry on this machine.
struct GeometryLookup {
  std::optional<Path> file;
  std::string input_sha256;  ///< Of the input and the geometry together; empty without a file.
  std::string message;       ///< Without a file: why, and how to get it.
};

/// Outside files are looked for in each of `data_folders`, and in `geometry/` within each.
GeometryLookup find_geometry(Problem const& problem, std::vector<Path> const& data_folders);

}  // namespace bench
