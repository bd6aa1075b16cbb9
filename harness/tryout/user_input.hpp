#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "support/json.hpp"
#include "support/process.hpp"

namespace bench {

/// How much a run is to do.
struct Amount {
  std::optional<std::int64_t> events{};  ///< Unset: the whole file or, from a gun, without end.
  std::int64_t passes = 1;               ///< Over a file.
  std::int64_t per_event = 1;            ///< From a gun.
};

/// A user's own input to the engine. Only what the harness sets or reads is checked here.
class UserInput {
 public:
  /// Throws `InputError`.
  UserInput(std::string const& text, Path const& file);

  Path const& file() const { return file_; }
  Path folder() const { return std::filesystem::absolute(file_).parent_path(); }
  Path geometry() const { return folder() / root_["geometry"].text(); }

  /// An `--allow-folder` for each of its `allow_folders`.
  Words folder_options() const;

  Json const& primaries() const { return root_.value().at("primaries"); }
  bool has_event_file() const { return root_["primaries"].find("file").has_value(); }
  bool is_hadronic() const;
  bool is_single() const;
  std::int64_t per_event() const;
  std::optional<int> threads() const;

  /// All of it, with its files of events sent to a scratch folder and no file of the dose.
  Command with_outputs(std::string const& mode, int threads, Amount const& amount) const;

  /// Without any output.
  Command for_sums(std::string const& mode, int threads, Amount const& amount) const;

  /// What those two change, for the user to know.
  Words remarks() const;

 private:
  Json sized(std::string const& mode, int threads, Amount const& amount) const;

  Path file_;
  JsonNode root_;
};

}  // namespace bench
