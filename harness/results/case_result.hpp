#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/case.hpp"
#include "results/energy.hpp"
#include "results/settings.hpp"

namespace bench {

enum class Status { ok, failed, timeout, out_of_memory, unsupported, missing };

/// In the order of `Status`.
inline constexpr std::array<std::string_view, 6> status_names = {
    "ok", "failed", "timeout", "out-of-memory", "unsupported", "missing"};

inline std::string name_of(Status status) {
  return std::string(status_names[static_cast<int>(status)]);
}

/// Whether the engine took the case on.
constexpr bool was_tried(Status status) {
  return status != Status::unsupported && status != Status::missing;
}

constexpr bool is_failure(Status status) { return was_tried(status) && status != Status::ok; }

inline constexpr std::size_t max_case_bytes = 128 * mebibyte;

using ActionSeconds = std::map<std::string, double>;

/// The figures of one engine process.
struct Sample {
  std::int64_t primaries = 0;
  double transport_seconds = 0;
  std::optional<double> setup_seconds;
  double wall_seconds = 0;
  std::optional<std::string> digest;
  std::optional<std::int64_t> threads;
  std::optional<std::int64_t> host_peak_bytes;
  std::optional<std::int64_t> device_peak_bytes;
  std::optional<ActionSeconds> actions;
  std::optional<Energy> energy{};
  std::optional<double> transport_start{};  ///< Seconds since 1970. Never stored.

  double rate() const { return primaries / transport_seconds; }
};

/// What it takes to see a failure again.
struct FailedProcess {
  std::vector<std::string> command;
  std::optional<JsonNode> input;
  std::string log;
};

/// What both a case's file and its row of the summary say.
struct CaseFacts {
  Case key;
  Status status = Status::ok;
  std::optional<std::string> message;
  std::optional<std::string> input_sha256;
  std::optional<std::string> bare_input_sha256;  ///< See `GeometryLookup`.
  std::optional<double> instructions;            ///< For each primary.
  std::int64_t instances = 1;                    ///< The processes that ran at once.
  Settings settings;                             ///< Those that `tune` had stored.
};

/// All that is stored of one case.
struct CaseResult : CaseFacts {
  std::optional<std::string> program_sha256;  ///< Only where it is not the run's own program.
  double per_event = 1;                       ///< Primaries; their mean, for a file of events.
  double max_lost_tracks = usual_max_lost_tracks;
  std::optional<Sample> digest_run;
  std::vector<Sample> warm_up;
  std::vector<Sample> repeats;            ///< Each instance of the first, then of the second.
  std::optional<JsonNode> engine_result;  ///< Of the last repeat. The others' tallies are equal.
  std::optional<FailedProcess> failed_process;
};

void fields(Fields& field, Case& key);
Case read_case(JsonNode const& node);
void to_json(Json& json, Case const& key);

Status read_status(JsonNode const& node);
void to_json(Json& json, Status status);

/// All but `instances`, for which the two files have other rules.
void fact_fields(Fields& field, CaseFacts& facts);

/// The `actions` of a node, if it has any.
std::optional<ActionSeconds> read_actions(JsonNode const& parent);

/// All their primaries over all their transport time.
double overall_rate(std::span<Sample const> samples);

/// Within a run's folder.
Path case_file(Case const& key);

CaseResult load_case_result(Path const& file);

/// As its `case_file` within the folder.
void store_case_result(Path const& folder, CaseResult const& result);

}  // namespace bench
