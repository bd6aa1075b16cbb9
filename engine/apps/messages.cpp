#include "apps/messages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <new>
#include <system_error>

#include "core/error.hpp"

namespace shower {

void print_failure(std::string_view program, std::string message) {
  std::ranges::replace_if(
      message, [](unsigned char c) { return c < ' '; }, ' ');
  std::fputs(fmt::format("{}: {}\n", program, message).c_str(), stderr);
}

int exit_code_of(std::string_view program, std::function<int()> const& main) {
  try {
    int const exit_code = main();
    if (std::fflush(stdout) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write the result");
    }
    return exit_code;
  } catch (InputError const& error) {
    print_failure(program, error.what());
    return bad_input;
  } catch (std::bad_alloc const&) {
    print_failure(program, "out of memory");
  } catch (std::exception const& error) {
    print_failure(program, error.what());
  }
  return run_failed;
}

void warn_of_losses(RunReport const& report) {
  Scores const& scores = report.scores;
  if (scores.primaries == 0 && !report.partial) {
    fmt::print(stderr, "warning: the events have no final electron, positron or photon\n");
  }
  if (auto const [count, energy] = report.outside_world; count > 0) {
    fmt::print(
        stderr,
        "warning: {} primaries with {:g} MeV start outside the world, and count as escaped\n",
        count, energy);
  }
  if (scores.lost_energy <= 1e-3 * scores.primary_energy) return;
  fmt::print(stderr,
             "warning: {} tracks that circled in the field or were stuck were abandoned, with "
             "{:.2f}% of the beam's energy\n",
             scores.lost_tracks, 100 * scores.lost_energy / scores.primary_energy);
}

}  // namespace shower
