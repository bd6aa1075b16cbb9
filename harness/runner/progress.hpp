#pragma once

#include <string>

#include "catalog/suite.hpp"
#include "results/summary.hpp"
#include "support/countdown.hpp"

namespace bench {

/// The wall time of one case before any has been timed, in seconds.
double expected_case_seconds(Effort const& effort);

/// Tells standard error how a run is going: a line for each finished case and, on a terminal, the
/// present stage on a line that is rewritten.
class Progress {
 public:
  /// `cases_to_measure` leaves out those that will not start the engine.
  Progress(std::size_t cases, std::size_t cases_to_measure, Effort const& effort);
  ~Progress() { wipe_status_line(); }

  void begin_stage(Case const& key, std::string const& stage) const;
  void finish_case(CaseSummary const& row, bool was_to_measure);

 private:
  std::string counter() const;
  std::string time_left() const;

  std::size_t cases_;
  std::size_t cases_to_measure_;
  std::size_t finished_ = 0;
  std::size_t timed_ = 0;  ///< Cases that were ok: a failure says nothing of the next case's time.
  double timed_seconds_ = 0;
  double expected_seconds_;
  Clock::time_point case_start_ = Clock::now();
};

}  // namespace bench
