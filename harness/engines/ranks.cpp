#include "engines/ranks.hpp"

#include <fmt/format.h>

namespace bench {

Failure diagnose_ranks(ProcessResult const& process, std::string const& launcher) {
  std::string const& log = process.log;
  auto const line_from = [&](std::string_view words) {
    std::size_t const start = std::min(log.find(words), log.size());
    return log.substr(start, std::min<std::size_t>(log.find('\n', start) - start, 400));
  };
  if (process.ending != Ending::exited) {
    ProcessResult const bare{process.ending, process.code, "", ""};
    return {process.ending == Ending::timed_out ? Status::timeout : Status::failed,
            bare.describe()};
  }
  if (process.code == 127 && log.starts_with(launcher + ": No such file")) {
    return {Status::unsupported, "there is no " + launcher + "; install MPI, or give --mpirun"};
  }
  if (!line_from("attempt to run as root").empty()) {
    return {Status::unsupported,
            "Open MPI refuses to run as the superuser; see docs/guides/scale.md"};
  }
  if (auto const line = line_from("MPI is not available"); !line.empty()) {
    return {Status::unsupported, line};
  }
  if (auto const line = line_from("shower-sim: rank "); !line.empty()) {
    return {lacks_memory(line) ? Status::out_of_memory : Status::failed, line};
  }
  // As a shell does, both give 128 and the number of the signal that ended a rank.
  if (process.code > 128 && process.code <= 128 + 64) {
    ProcessResult const rank{Ending::signalled, process.code - 128, "", ""};
    return {Status::failed, "a rank was ended by " + rank.describe()};
  }
  return {Status::failed, fmt::format("{} ended with exit code {}", launcher, process.code)};
}

}  // namespace bench
