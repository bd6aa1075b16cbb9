#pragma once

#include <chrono>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace bench {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline constexpr std::size_t max_process_output = 64 * mebibyte;

struct Command {
  std::vector<std::string> arguments;  ///< The program's path comes first. No shell reads them.
  Path folder = ".";
  std::string input;
  Seconds timeout{600};
};

enum class Ending { exited, signalled, timed_out, too_much_output };

struct ProcessResult {
  Ending ending = Ending::exited;
  int code = 0;  ///< The exit code, or the signal's number.
  std::string output;
  std::string log;  ///< The end of standard error.
  Seconds wall{};
};

/// Runs a program to its end. Whatever it started in its process group ends with it, and it does
/// not outlive this process. Throws `Interrupted` once a signal has asked this process to stop.
ProcessResult run_process(Command const& command);

struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

/// From now on SIGINT and SIGTERM make `run_process` throw, in place of ending this process.
void catch_interrupts();

}  // namespace bench
