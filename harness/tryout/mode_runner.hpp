#pragma once

#include "engines/engine.hpp"
#include "tryout/user_input.hpp"

namespace bench {

enum class Outcome { ok, failed, unsupported, not_available, skipped };

/// In the order of `Outcome`.
inline constexpr std::array outcome_names = {"ok", "failed", "unsupported", "not-available",
                                             "skipped"};

/// What became of a user's input in one mode. The figures are those of a run that is `ok`.
struct ModeRun {
  std::string mode;
  Outcome outcome = Outcome::ok;
  std::optional<std::string> message{};  ///< Why it is not `ok`.
  std::optional<JsonNode> result{};
  bool is_partial = false;
  std::int64_t events = 0;
  std::int64_t primaries = 0;
  double transport_seconds = 0;
  double setup_seconds = 0;             ///< All the rest of its process's time.
  std::optional<std::string> digest{};  ///< Of the small sample that its family has in common.

  bool is_ok() const { return outcome == Outcome::ok; }
  double rate() const { return primaries / transport_seconds; }
};

/// Runs a user's input in each mode.
class ModeRunner {
 public:
  /// `engine` is prepared.
  ModeRunner(Engine const& engine, UserInput const& input, int threads, bool has_gpu);

  /// A row for each mode, Geant4's first. It ends near the deadline, unless the set-ups take
  /// longer. Throws `InputError` if no program takes the input.
  std::vector<ModeRun> run(Clock::time_point deadline);

 private:
  ModeRun start(std::string const& mode, Command command) const;
  ModeRun run_for(std::string const& mode, Amount const& amount, double setup, double transport,
                  bool with_outputs = false) const;
  ModeRun run_one_event(std::string const& mode) const;
  void check_input();
  void measure(ModeRun& row, double setup, double transport);
  void take_digests(std::string_view family);
  std::vector<ModeRun*> digest_peers(std::string_view family);
  ModeRun& row_of(std::string_view mode);

  Engine const& engine_;
  UserInput const& input_;
  int threads_;
  std::vector<ModeRun> rows_;
  std::map<std::string, Path> programs_;  ///< By mode.
  Clock::time_point deadline_;
  double engine_setup_ = 0;
  std::optional<double> geant4_setup_;
  std::optional<std::int64_t> file_events_;  ///< Those that the first mode got through.
};

}  // namespace bench
