#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/physics_list.hpp"
#include "support/json.hpp"

namespace bench {

using shower::physics_list_names;
using shower::PhysicsList;

inline std::string name_of(PhysicsList list) {
  return std::string(physics_list_names[static_cast<std::size_t>(list)]);
}

/// In format 1, a problem that names no physics list has `basic`. In 2, it has the engine's
/// default.
inline constexpr int problem_format = 2;
inline constexpr std::size_t max_problem_bytes = mebibyte;
inline constexpr std::size_t max_named_file_bytes = 1024 * mebibyte;
inline constexpr double usual_max_lost_tracks = 0.01;

/// A file that does not ship with the problem.
struct OutsideFile {
  std::string source;  ///< Where to get it.
  std::string sha256;
  std::optional<std::string> url{};  ///< From which `fetch` downloads it.
};

/// Events that take the place of a gun. The harness runs the whole file as often as a size needs.
struct EventFile {
  std::string file;
  std::optional<OutsideFile> outside;
  std::int64_t events;
  std::int64_t primaries;  ///< In all its events.
};

/// A problem of the adapter `command`.
struct CommandProblem {
  std::vector<std::string> arguments{};
  std::vector<std::string> files{};  ///< Those that are part of its input.
  std::int64_t primaries = 1;

  // JSON pointers into what it prints. One that is empty is not read.
  struct Tally {
    std::string name;
    std::string mean;
    std::string sem;
  };
  std::string seconds_at{};
  std::string primaries_at{};
  std::string digest_at{};
  std::vector<Tally> tallies{};

  [[nodiscard]] bool reads_output() const {
    return !seconds_at.empty() || !primaries_at.empty() || !digest_at.empty() || !tallies.empty();
  }
};

/// What to simulate, whatever the system and the mode.
struct Problem {
  std::string name;
  std::string description;
  Path folder;  ///< Absolute. The problem's own paths are relative to it.
  std::string geometry{};
  std::optional<OutsideFile> outside{};
  std::vector<std::string> suites{};
  std::int64_t per_event = 1;
  std::int64_t digest_primaries = 1;
  double max_lost_tracks = usual_max_lost_tracks;  ///< For each primary.
  /// The engine's input, less the geometry, the amount of work, `physics.list` and `run`.
  JsonNode input;
  PhysicsList list = PhysicsList::basic;
  std::optional<EventFile> event_file{};  ///< If given, `per_event` is 1 and has no meaning.

  /// Whether the quick suite also runs it in the Geant4 modes, which take seconds to set up.
  bool is_quick_with_geant4 = false;
  std::optional<CommandProblem> command{};  ///< If given, it has no geometry, and is its `input`.

  Json input_with_list() const;
  double primaries_per_event() const;
  bool is_hadronic() const;
  bool is_in_suite(std::string_view suite, std::string_view mode) const;
};

/// What any kind of problem file says: the `description`, the `geometry` and the `input`.
Problem read_problem_basics(Path const& file, JsonNode const& root);

void refuse_harness_key(JsonNode const& parent, std::string const& key);

/// One that a program has without a file. It is in every suite.
Problem own_problem(std::string const& name, std::string description);

/// The problem of each `.json` file in the folder, sorted by name.
std::vector<Problem> load_problems(Path const& folder);

/// A problem's files on this machine.
struct GeometryLookup {
  std::optional<Path> file;  ///< The geometry. None if any of the files is missing.
  std::string input_sha256;  ///< Of the input and the files together; empty without a file.
  std::string message;       ///< Without a file: why, and how to get it.
  std::optional<Path> event_file{};
  /// Where the geometry includes other files: the hash without them, which older results have.
  std::optional<std::string> bare_input_sha256{};

  bool has_hash(std::optional<std::string> const& stored) const {
    return stored && (stored == input_sha256 || stored == bare_input_sha256);
  }
};

/// The folders, within one of data, for geometries and for events.
inline constexpr std::array<char const*, 2> outside_shelves = {"geometry", "events"};

struct OutsideLookup {
  std::optional<Path> file;
  std::string cause;  ///< Why there is none.
};

/// Looks in each of `data_folders` and on its shelf for the file with that checksum, gzipped or
/// not.
OutsideLookup look_for(std::string const& name, OutsideFile const& outside, char const* shelf,
                       std::vector<Path> const& data_folders);

GeometryLookup find_geometry(Problem const& problem, std::vector<Path> const& data_folders);

}  // namespace bench
