#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/suite.hpp"
#include "results/case_result.hpp"

namespace bench {

inline constexpr std::size_t max_summary_bytes = 64 * mebibyte;

/// An engine that took part in a run.
struct EngineRecord {
  std::string name;
  std::string adapter;
  std::optional<JsonNode> build;              ///< Its account of itself.
  std::optional<std::string> sha256{};        ///< Of the program.
  std::optional<std::string> geant4{};        ///< The version in its Geant4 modes.
  std::optional<std::string> geant4_build{};  ///< It tells builds of that version apart.
};

/// How and where a run was made.
struct RunHeader {
  std::string run{};      ///< The folder's name.
  std::string started{};  ///< ISO 8601, UTC.
  std::string suite;
  Effort effort;
  System system;
  Hardware detected;                ///< What the machine had, whatever the system file says.
  std::optional<JsonNode> build{};  ///< That of the first `shower-sim` among the engines.
  std::vector<EngineRecord> engines{};
  std::vector<std::string> filters{};     ///< Those that it was started with.
  std::optional<std::string> imported{};  ///< The suite that made it, if this one did not.
  Choices choices{};                      ///< Those of the options that it was started with.
  /// Whether `nightly` made it. None in a run from before that was recorded.
  std::optional<bool> is_nightly{};

  std::optional<std::string> commit() const;

  /// Whether the engine was built with changes that `commit` lacks.
  bool is_dirty() const;

  double hours_since_start() const;

  /// Null if it took no part.
  EngineRecord const* find_engine(std::string const& name) const {
    return find_by(engines, name, &EngineRecord::name);
  }

  /// Of an engine's program.
  std::optional<std::string> sha256_of(std::string const& engine) const;
};

/// A mean, and its standard error if there were two values or more.
struct Estimate {
  double mean = 0;
  std::optional<double> sem;
};

/// Over the same case in another mode or precision, or with another navigator.
struct Speedup {
  Estimate factor;
  std::optional<std::int64_t> cores;  ///< Of that case.
};

/// One row of a summary. Only a case that is ok has figures.
struct CaseSummary : CaseFacts {
  std::optional<std::string> digest;
  std::optional<std::int64_t> digest_primaries{};
  std::optional<std::string> primary{};  ///< `photon` if the gun fires only those, or `shower`.
  std::optional<std::int64_t> cores;
  std::optional<std::int64_t> primaries;  ///< Of one repeat.
  /// Primaries per second in each repeat or, if there was only one, of each instance. A summary
  /// need not have them.
  std::vector<double> rates;
  std::optional<Estimate> primaries_per_s;  ///< Of one instance.
  std::optional<double> events_per_s;
  std::optional<Speedup> speedup;  ///< Over `cpu` mode.
  std::optional<Speedup> speedup_g4;
  std::optional<Speedup> speedup_double;  ///< Of a case in single precision.
  std::optional<Speedup> speedup_solids;  ///< Of a case with another navigator.
  std::optional<std::int64_t> host_peak_bytes;
  std::optional<std::int64_t> device_peak_bytes;
  std::optional<ActionSeconds> actions;  ///< Seconds per primary.
  std::optional<double> events_per_wh;
  std::optional<Energy> energy;

  std::optional<std::string> disturbance() const {
    return energy ? energy->disturbance() : std::nullopt;
  }
};

struct Summary {
  RunHeader header;
  std::vector<CaseSummary> cases;
  std::vector<Case> pending;  ///< Planned, and not yet finished.
};

void fields(Fields& field, Estimate& estimate);

/// Of the mean. None for fewer than two values.
std::optional<double> standard_error(std::vector<double> const& values);

CaseSummary summarise(CaseResult const& result);

/// Gives each measured case its speedups over `cpu`, `g4`, `double` and `solids`, where those were
/// measured.
void add_speedups(std::vector<CaseSummary>& cases);

/// The modes of one problem, one family and one navigator that have a digest in double precision,
/// when there are two or more.
struct DigestCheck {
  std::string problem;
  std::vector<CaseSummary const*> cases;
  bool agree = true;
};

std::vector<DigestCheck> check_digests(std::vector<CaseSummary> const& cases);

/// What a variation's deposits are judged against: the largest sample of its problem and family in
/// double precision with `solids`. Null if the row is no variation, or there is none.
CaseSummary const* find_standard(CaseSummary const& row, std::vector<CaseSummary> const& cases);

Summary load_summary(Path const& file);
std::string summary_file_text(Summary const& summary);

}  // namespace bench
