#include "apps/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <string>

namespace shower {
namespace {

constexpr char const* erase_line = "\r\x1b[K";

std::string format_duration(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  if (seconds < 7200) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

Progress::Progress(std::uint64_t primaries)
    : primaries_(primaries), on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (on_terminal_ && shown_) std::fputs(erase_line, stderr);
}

void Progress::update(std::uint64_t started, double seconds) {
  if (seconds < next_seconds_ || started == 0) return;
  double const share = static_cast<double>(started) / static_cast<double>(primaries_);
  std::string const line =
      primaries_ == 0
          ? fmt::format("{} primaries started", started)
          : fmt::format("{} of {} primaries started ({:.0f}%), about {} left", started, primaries_,
                        100 * share, format_duration(seconds * (1 - share) / share));
  std::fputs((on_terminal_ ? erase_line + line : line + "\n").c_str(), stderr);
  shown_ = true;
  if (!on_terminal_) next_seconds_ = seconds + 10;
}

}  // namespace shower
