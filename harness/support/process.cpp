#include "support/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <deque>
#include <optional>
#include <system_error>

#include "support/child.hpp"
#include "support/scratch_folder.hpp"

namespace bench {
namespace {

constexpr std::size_t max_log_bytes = 16384;

std::sig_atomic_t volatile interrupted = 0;

void require(bool succeeded, char const* action) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), action);
}

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

Pipe make_pipe() {
  int ends[2];
  require(::pipe2(ends, O_CLOEXEC) == 0, "cannot make a pipe");
  require(::fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0, "cannot make a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

/// A file and not a pipe, so that a child that never reads its input blocks nobody.
Descriptor make_memory_file(std::string_view text) {
  Descriptor file(::memfd_create("input", MFD_CLOEXEC));
  require(file.is_open() && file.write_all(text) && ::lseek(file.number(), 0, SEEK_SET) == 0,
          "cannot hold a program's input");
  return file;
}

/// Says whether there was anything to read.
bool read_block(Descriptor& pipe, std::string& text) {
  if (!pipe.is_open()) return false;
  std::array<char, 65536> block;
  auto const count = ::read(pipe.number(), block.data(), block.size());
  if (count > 0) text.append(block.data(), count);
  if (count == 0) pipe.close();
  return count > 0;
}

/// A child, and what it has printed so far.
class Watched {
 public:
  Watched(Command const& command, ProcessResult& result)
      : timeout_(command.timeout),
        stop_after_(command.stop_after),
        stop_cue_(command.stop_cue),
        result_(result),
        side_(command.has_side_output ? make_memory_file("") : Descriptor()) {
    Descriptor const input = make_memory_file(command.input);
    std::array streams = {input.number(), output_.writer.number(), log_.writer.number(),
                          side_.number()};
    if (command.streams == Streams::shared || command.streams == Streams::messages) {
      streams = {input.number(), STDOUT_FILENO, STDERR_FILENO, side_.number()};
      std::fflush(stdout);
    }
    if (command.streams == Streams::merged || command.streams == Streams::messages)
      streams[1] = streams[2];
    if (Path const& folder = command.scratch; !folder.empty())
      scratch_.emplace(folder.parent_path(), folder.filename());
    child_.emplace(command, streams);
    output_.writer.close();
    log_.writer.close();
  }

  bool is_running() const { return child_.has_value(); }

  /// Adds its pipes, and returns how many milliseconds it may be left alone.
  int watch(std::vector<pollfd>& pipes) {
    pipes.push_back({output_.reader.number(), POLLIN, 0});
    pipes.push_back({log_.reader.number(), POLLIN, 0});
    // Closed pipes mostly mean that the end is near. Else wake seldom, so as not to disturb
    // timings.
    return output_.reader.is_open() || log_.reader.is_open() ? 100 : std::min(++waits_closed_, 100);
  }

  void update() {
    siginfo_t how;
    rusage usage{};
    bool const ended = child_->has_ended(how, &usage);
    bool const had_output = read_block(output_.reader, result_.output);
    bool const had_log = read_block(log_.reader, result_.log);
    std::string& log = result_.log;
    if (log.size() > max_log_bytes) log.erase(0, log.size() - max_log_bytes);
    result_.wall = Clock::now() - start_;
    if (result_.output.size() > max_process_output) {
      result_.ending = Ending::too_much_output;
    } else if (ended && !had_output && !had_log) {
      result_.ending = how.si_code == CLD_EXITED ? Ending::exited : Ending::signalled;
      result_.code = how.si_status;
      result_.peak_bytes = 1024 * usage.ru_maxrss;
      if (side_.is_open()) ::lseek(side_.number(), 0, SEEK_SET);
      for (std::string& text = result_.side_output; text.size() < max_process_output;) {
        if (!read_block(side_, text)) break;
      }
    } else if (result_.wall > timeout_) {
      result_.ending = Ending::timed_out;
    } else {
      bool const is_due = result_.wall > stop_after_ && log.find(stop_cue_) != log.npos;
      if (is_due && !std::exchange(result_.was_told_to_stop, true)) child_->ask_to_stop();
      return;
    }
    child_.reset();
  }

 private:
  Clock::time_point start_ = Clock::now();
  Seconds timeout_;
  Seconds stop_after_;
  std::string stop_cue_;
  ProcessResult& result_;
  Descriptor side_;
  Pipe output_ = make_pipe();
  Pipe log_ = make_pipe();
  std::optional<ScratchFolder> scratch_;  ///< It outlasts the child.
  std::optional<Child> child_;
  int waits_closed_ = 0;
};

bool has_failed(ProcessResult const& result) {
  return result.ending != Ending::abandoned && !result.succeeded();
}

/// By its own signal, or by that of a program that a shell ran for it.
bool was_terminated(ProcessResult const& result) {
  return !result.was_told_to_stop &&
         result.code == (result.ending == Ending::signalled ? SIGTERM : 128 + SIGTERM);
}

}  // namespace

std::string ProcessResult::describe() const {
  if (ending == Ending::timed_out) return "still running when the time ran out";
  if (ending == Ending::abandoned) return "stopped before its end";
  if (ending == Ending::too_much_output) {
    return fmt::format("printed more than {} MiB", max_process_output / mebibyte);
  }
  std::string const how = ending == Ending::signalled
                              ? fmt::format("signal {} ({})", code, ::strsignal(code))
                              : fmt::format("exit code {}", code);
  std::string_view line = log;
  line = line.substr(0, line.find_last_not_of(" \r\n") + 1);
  line = line.substr(line.find_last_of("\r\n") + 1, 400);
  return line.empty() ? how : fmt::format("{}: {}", how, line);
}

std::vector<ProcessResult> run_processes(std::vector<Command> const& commands,
                                         std::function<void()> const& meanwhile) {
  std::vector<ProcessResult> results(commands.size());
  std::deque<Watched> children;
  for (std::size_t i = 0; i < commands.size(); ++i) children.emplace_back(commands[i], results[i]);
  while (std::ranges::any_of(children, &Watched::is_running) &&
         std::ranges::none_of(results, has_failed)) {
    std::vector<pollfd> pipes;
    int patience = INT32_MAX;
    for (Watched& child : children) {
      if (child.is_running()) patience = std::min(patience, child.watch(pipes));
    }
    ::poll(pipes.data(), pipes.size(), patience);
    for (Watched& child : children) {
      if (child.is_running()) child.update();
    }
    if (meanwhile) meanwhile();
    if (interrupted) throw Interrupted();
  }
  // A batch system that ends a job signals its processes one by one. That is no fault of a child's.
  if (std::ranges::any_of(results, was_terminated)) pause_for(Seconds(0.5));
  return results;
}

ProcessResult run_process(Command const& command, std::function<void()> const& meanwhile) {
  return std::move(run_processes({command}, meanwhile).front());
}

void catch_interrupts() {
  for (int const signal : {SIGINT, SIGTERM, SIGHUP}) {
    auto const before = std::signal(signal, [](int number) { interrupted = number; });
    if (before == SIG_IGN && signal == SIGHUP) std::signal(signal, SIG_IGN);
  }
}

int take_interrupt() {
  int const signal = interrupted;
  interrupted = 0;
  return signal;
}

void pause_for(Seconds time) {
  if (!interrupted) ::poll(nullptr, 0, static_cast<int>(1000 * time.count()));
  if (interrupted) throw Interrupted();
}

}  // namespace bench
