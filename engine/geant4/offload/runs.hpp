#pragma once

#include <memory>
#include <mutex>

#include "backend/steps/step_service.hpp"
#include "geant4/offload/ledger.hpp"
#include "geant4/offload/summed/engine.hpp"

namespace shower::g4 {

/// The engine's set-ups for a plan. They serve for as many runs as would make the same.
struct Engines {
  std::vector<std::unique_ptr<StepService>> steps;  ///< By share.
  std::vector<std::uint32_t> places;                ///< As `places_of`. It is the same for each.
  std::optional<Engine> sums;                       ///< For summed hits, in place of both.
};

/// What all threads read during one run.
struct Run {
  showerbench::OffloadOptions options;
  Plan plan;
  std::shared_ptr<Engines> engines;  ///< Null if Geant4 keeps everything.
};

/// What the library keeps from run to run.
class Runs {
 public:
  explicit Runs(showerbench::OffloadOptions given) : options(std::move(given)) {}

  /// For each worker, before its first event of a run. The first that comes makes the plan.
  std::shared_ptr<Run const> current(HostProcesses const& host);
  void add(Ledger const& ledger);

  /// For the master. Nothing happens if no run has begun.
  void end_run();
  [[nodiscard]] showerbench::OffloadSummary summary() const { return summary_; }

  showerbench::OffloadOptions options;  ///< They change only between runs.

 private:
  [[nodiscard]] bool can_reuse_engines(Plan const& plan) const;
  void take_totals(Totals const& totals);

  std::mutex mutex_;
  Planner planner_;
  std::shared_ptr<Run const> run_;
  std::shared_ptr<Run const> equipped_;  ///< The last that had engines. Its pointers may be stale.
  std::string last_table_;
  Ledger ledger_;
  showerbench::OffloadSummary summary_;
  std::array<double, 5> totals_before_{};
};

}  // namespace shower::g4
