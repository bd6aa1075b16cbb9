#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/lists.hpp"

namespace bench {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Environment = std::map<std::string, std::string>;

inline constexpr std::size_t max_process_output = 64 * mebibyte;
inline constexpr char side_output_file[] = "/dev/fd/3";
inline constexpr Seconds no_timeout{1e9};

/// Where a program's standard output and error go.
enum class Streams {
  apart,     ///< To `output` and `log`.
  merged,    ///< Both to `log`.
  shared,    ///< Where this process's go.
  messages,  ///< Both where this process's standard error goes.
};

struct Command {
  Words arguments;  ///< The program comes first, and is looked for in PATH. No shell reads them.
  Path folder = ".";
  std::string input{};
  Seconds timeout{600};
  Environment environment{};  ///< Added to this process's.
  std::vector<int> cpus{};    ///< Those that it may run on. Empty: this process's.
  Streams streams = Streams::apart;
  /// Undoes what the program has set going elsewhere. It runs if the program does not get to its
  /// end, even when that is because this process was killed.
  Words undo{};
  /// If it exits, what it has started may go on, as a mail program's delivery does.
  bool is_left_alone = false;
  bool has_side_output = false;  ///< What it writes to `side_output_file` is kept.
  /// A folder, made for the program, that goes when it has ended, even if this process is killed.
  /// Such a command has no `undo`.
  Path scratch{};
  Seconds stop_after = no_timeout;  ///< It then gets SIGTERM, and until `timeout` to end.
  std::string stop_cue{};           ///< The signal also waits until its log holds this.
};

enum class Ending { exited, signalled, timed_out, too_much_output, abandoned };

struct ProcessResult {
  Ending ending = Ending::abandoned;
  int code = 0;  ///< The exit code, or the signal's number.
  std::string output;
  std::string log;  ///< The end of standard error.
  Seconds wall{};
  std::string side_output{};
  /// The largest resident size of the program or of a child of its. Linux counts in it what this
  /// process had when it started the program.
  std::int64_t peak_bytes = 0;
  bool was_told_to_stop = false;

  bool succeeded() const { return ending == Ending::exited && code == 0; }

  /// Such as `exit code 2: ` and the last line of the log.
  std::string describe() const;
};

/// Runs programs all at once, to their ends or until one fails; the others are then `abandoned`.
/// Whatever each started in its process group ends with it, and none outlives this process, however
/// that ends. `meanwhile` is called several times a second. Throws `Interrupted` once a signal has
/// asked this process to stop.
std::vector<ProcessResult> run_processes(std::vector<Command> const& commands,
                                         std::function<void()> const& meanwhile = {});

ProcessResult run_process(Command const& command, std::function<void()> const& meanwhile = {});

struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

/// From now on SIGINT, SIGTERM and SIGHUP make these functions throw, in place of ending this
/// process. Under nohup, SIGHUP stays ignored.
void catch_interrupts();

/// The signal that made them throw. They then work again, until the next.
int take_interrupt();

/// Sleeps, or throws `Interrupted`.
void pause_for(Seconds time);

}  // namespace bench
