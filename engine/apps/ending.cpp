#include "apps/ending.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "apps/messages.hpp"

namespace shower {
namespace {

std::atomic<bool> asked_to_stop = false;

void ask_to_stop(int /*signal*/) { asked_to_stop = true; }

void tell_of_stop(RunReport const& report, WrittenFiles const& written) {
  std::string names;
  for (auto const& [key, file] : written)
    names += (names.empty() ? "; see " : " and ") + file.string();
  print_failure("interrupted", fmt::format("the result is partial, of {} events and {} primaries{}",
                                           report.events, report.scores.primaries, names));
}

}  // namespace

void catch_signals() {
  // A signal often comes twice, to the process and to its group, so a second one ends nothing.
  std::signal(SIGTERM, ask_to_stop);
  std::signal(SIGINT, ask_to_stop);
  // Under nohup it stays ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) std::signal(SIGHUP, ask_to_stop);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

bool is_asked_to_stop() { return asked_to_stop; }

int end_run(Input const& input, model::Detector const& detector, RunReport const& report,
            double reading_seconds, RunFiles& files) {
  warn_of_losses(report);
  files.finish(report, [&](WrittenFiles const& written) {
    std::string const result = format_result(input, detector, report, reading_seconds,
                                             available_cores(), written, files.crossings());
    if (std::puts(result.c_str()) < 0 || std::fflush(stdout) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write the result");
    }
    if (report.partial) tell_of_stop(report, written);
  });
  return report.partial ? run_failed : 0;
}

}  // namespace shower
