#include "runner/progress.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/table.hpp"

namespace bench {

double expected_case_seconds(Effort const& effort) {
  constexpr double start_up = 0.3;  // Of one process.
  return (effort.repeats + 0.3) * effort.seconds + (effort.repeats + 2) * start_up;
}

Progress::Progress(std::size_t cases, std::size_t cases_to_measure, Effort const& effort)
    : cases_(cases),
      cases_to_measure_(cases_to_measure),
      expected_seconds_(expected_case_seconds(effort)) {}

void Progress::begin_stage(Case const& key, std::string const& stage) const {
  show_status(fmt::format("{} {}: {} ({})", counter(), key.name(), stage, time_left()));
}

void Progress::finish_case(CaseSummary const& row, bool was_to_measure) {
  auto const now = Clock::now();
  Seconds const spent = now - std::exchange(case_start_, now);
  if (was_to_measure) --cases_to_measure_;
  std::string outcome = name_of(row.status);
  if (row.primaries_per_s) {
    timed_seconds_ += spent.count();
    expected_seconds_ = timed_seconds_ / ++timed_;
    outcome = format_figure(row.primaries_per_s->mean) + " primaries/s";
  }
  if (row.message) outcome += ": " + *row.message;
  if (cases_to_measure_ > 0) outcome += " (" + time_left() + ")";
  wipe_status_line();
  fmt::print(stderr, "{} {}: {}\n", counter(), row.key.name(), outcome);
  ++finished_;
}

std::string Progress::counter() const { return fmt::format("[{}/{}]", finished_ + 1, cases_); }

std::string Progress::time_left() const {
  double const spent = std::min(Seconds(Clock::now() - case_start_).count(), expected_seconds_);
  return format_time_left(cases_to_measure_ * expected_seconds_ - spent);
}

}  // namespace bench
