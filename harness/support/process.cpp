#include "support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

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
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

/// A file and not a pipe, so that a child that never reads its input blocks nobody.
Descriptor make_input(std::string_view text) {
  Descriptor file(::memfd_create("input", MFD_CLOEXEC));
  require(file.is_open() && file.write_all(text) && ::lseek(file.number(), 0, SEEK_SET) == 0,
          "cannot hold a program's input");
  return file;
}

/// A child that leads its own process group.
class Child {
 public:
  /// Uses fork because posix_spawn cannot ask for a signal on the parent's death.
  Child(Command const& command, std::array<int, 3> const& standard_streams) {
    std::vector<char*> arguments;
    for (auto const& text : command.arguments) arguments.push_back(const_cast<char*>(text.c_str()));
    arguments.push_back(nullptr);
    pid_t const parent = ::getpid();
    id_ = ::fork();
    require(id_ >= 0, "cannot start a process");
    // Both sides make the group, so that it exists whichever runs first.
    ::setpgid(id_, id_);
    if (id_ > 0) return;

    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int stream = 0; stream < 3; ++stream) ::dup2(standard_streams[stream], stream);
    if (::getppid() == parent && ::chdir(command.folder.c_str()) == 0) {
      ::execv(arguments[0], arguments.data());
    }
    std::perror(arguments[0]);
    ::_exit(127);
  }

  Child(Child const&) = delete;

  ~Child() {
    ::kill(-id_, SIGKILL);
    ::waitpid(id_, nullptr, 0);
  }

  /// Leaves the child unreaped, so that its group's number cannot pass to another process.
  bool has_ended(siginfo_t& how) const {
    how = {};
    require(::waitid(P_PID, id_, &how, WEXITED | WNOHANG | WNOWAIT) == 0, "cannot watch a process");
    return how.si_pid != 0;
  }

 private:
  pid_t id_;
};

void read_block(Descriptor& pipe, std::string& text) {
  std::array<char, 65536> block;
  auto const count = ::read(pipe.number(), block.data(), block.size());
  if (count > 0) {
    text.append(block.data(), count);
  } else {
    pipe.close();
  }
}

/// Waits for either pipe, and says whether there was anything to read.
bool collect(Descriptor& output, Descriptor& log, int milliseconds, ProcessResult& result) {
  pollfd pipes[] = {{output.number(), POLLIN, 0}, {log.number(), POLLIN, 0}};
  if (::poll(pipes, 2, milliseconds) <= 0) return false;
  if (pipes[0].revents) read_block(output, result.output);
  if (pipes[1].revents) read_block(log, result.log);
  if (result.log.size() > max_log_bytes) result.log.erase(0, result.log.size() - max_log_bytes);
  return true;
}

}  // namespace

ProcessResult run_process(Command const& command) {
  auto const start = Clock::now();
  Descriptor const input = make_input(command.input);
  Pipe output = make_pipe();
  Pipe log = make_pipe();
  Child const child(command, {input.number(), output.writer.number(), log.writer.number()});
  output.writer.close();
  log.writer.close();

  ProcessResult result;
  while (true) {
    siginfo_t how;
    bool const ended = child.has_ended(how);
    // Closed pipes mean that the end is near; until then, wake seldom so as not to disturb timings.
    int const patience = output.reader.is_open() || log.reader.is_open() ? 100 : 2;
    bool const had_more = collect(output.reader, log.reader, ended ? 0 : patience, result);
    result.wall = Clock::now() - start;
    if (interrupted) throw Interrupted();
    if (result.output.size() > max_process_output) {
      result.ending = Ending::too_much_output;
    } else if (ended && !had_more) {
      result.ending = how.si_code == CLD_EXITED ? Ending::exited : Ending::signalled;
      result.code = how.si_status;
    } else if (result.wall > command.timeout) {
      result.ending = Ending::timed_out;
    } else {
      continue;
    }
    return result;
  }
}

void catch_interrupts() {
  for (int const signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = 1; });
}

}  // namespace bench
