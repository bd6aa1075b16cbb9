#pragma once

#include <string>

#include "support/error.hpp"
#include "support/process.hpp"

/// Tells standard error how long work is going.
namespace bench {

/// On a terminal, writes the line that the next one replaces.
void show_status(std::string const& text);

/// Such as `3 min 20 s left`.
std::string format_time_left(double seconds);

/// Counts steps that take about as long as each other.
class Countdown {
 public:
  explicit Countdown(std::size_t steps) : steps_(steps) {}
  ~Countdown() { wipe_status_line(); }

  /// Ends a step with a line such as `[3/8] OUTCOME (2 min 5 s left)`.
  void finish(std::string const& outcome);

  /// Ends a step that is not worth a line that stays. Work of under a second shows none.
  void pass(std::string const& subject);

 private:
  std::string count(std::string const& text);

  std::size_t steps_;
  std::size_t done_ = 0;
  Clock::time_point start_ = Clock::now();
};

}  // namespace bench
