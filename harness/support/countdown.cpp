#include "support/countdown.hpp"

#include <unistd.h>

#include "support/table.hpp"

namespace bench {

void show_status(std::string const& text) {
  static bool const is_terminal = ::isatty(STDERR_FILENO);
  wipe_status_line();
  if (!is_terminal) return;
  // A line that wrapped could not be replaced, so wrapping is off.
  fmt::print(stderr, "\033[?7l{}\033[?7h", one_line(text));
  has_status_line = true;
}

std::string format_time_left(double seconds) {
  return format_duration(std::max(seconds, 0.0)) + " left";
}

std::string Countdown::count(std::string const& text) {
  steps_ = std::max(steps_, ++done_);
  std::string line = fmt::format("[{}/{}] {}", done_, steps_, text);
  if (done_ == steps_) return line;
  double const each = Seconds(Clock::now() - start_).count() / done_;
  return fmt::format("{} ({})", line, format_time_left(each * (steps_ - done_)));
}

void Countdown::pass(std::string const& subject) {
  std::string const line = count(subject);
  if (Clock::now() - start_ > Seconds(1)) show_status(line);
}

void Countdown::finish(std::string const& outcome) {
  wipe_status_line();
  fmt::print(stderr, "{}\n", one_line(count(outcome)));
}

}  // namespace bench
