#include "support/child.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <system_error>

namespace bench {
namespace {

constexpr int give_up_signal = SIGUSR1;

[[noreturn]] void execute(Words const& words) {
  std::vector<char*> arguments;
  for (auto const& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  ::execvp(arguments[0], arguments.data());
  std::perror(arguments[0]);
  ::_exit(127);
}

/// Starts with every signal blocked.
[[noreturn]] void guard(pid_t parent, Words const& undo) {
  ::setpgid(0, 0);
  ::prctl(PR_SET_PDEATHSIG, give_up_signal);
  // It must hold no pipe and no lock open.
  ::closefrom(STDERR_FILENO + 1);
  sigset_t awaited;
  ::sigemptyset(&awaited);
  ::sigaddset(&awaited, give_up_signal);
  if (int received = 0; ::getppid() == parent) ::sigwait(&awaited, &received);
  if (pid_t const heir = undo.empty() ? -1 : ::fork(); heir == 0) {
    // A request that the program had just sent must arrive first.
    ::sleep(1);
    execute(undo);
  } else if (heir > 0) {
    ::setpgid(heir, heir);
  }
  ::kill(0, SIGKILL);
  ::_exit(1);
}

[[noreturn]] void become(Command const& command, Child::Descriptors const& streams, pid_t parent,
                         pid_t group) {
  ::setpgid(0, group);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(1);
  for (int stream = 0; stream < 3; ++stream) ::dup2(streams[stream], stream);
  if (streams[3] >= 0) ::fcntl(::dup2(streams[3], 3), F_SETFD, 0);
  for (auto const& [name, value] : command.environment) ::setenv(name.c_str(), value.c_str(), 1);
  cpu_set_t cpus{};
  for (int const cpu : command.cpus) CPU_SET(cpu, &cpus);
  if (!command.cpus.empty() && ::sched_setaffinity(0, sizeof cpus, &cpus) != 0) {
    std::perror("cannot bind to the cores");
  } else if (::chdir(command.folder.c_str()) != 0) {
    std::perror(command.folder.c_str());
  } else {
    execute(command.arguments);
  }
  ::_exit(127);
}

}  // namespace

// posix_spawn cannot ask for a signal on the parent's death.
Child::Child(Command const& command, Descriptors const& streams)
    : is_left_alone_(command.is_left_alone) {
  pid_t const parent = ::getpid();
  sigset_t all;
  sigset_t usual;
  ::sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, &usual);
  guard_ = ::fork();
  if (guard_ == 0) {
    guard(parent,
          command.scratch.empty() ? command.undo : Words{"rm", "-rf", "--", command.scratch});
  }
  // Both sides set the group, so that it holds whichever runs first.
  if (guard_ > 0) ::setpgid(guard_, guard_);
  program_ = guard_ > 0 ? ::fork() : -1;
  if (program_ == 0) become(command, streams, parent, guard_);
  int const cause = errno;
  ::sigprocmask(SIG_SETMASK, &usual, nullptr);
  if (program_ < 0) {
    if (guard_ > 0) ::kill(guard_, SIGKILL);
    throw std::system_error(cause, std::generic_category(), "cannot start a process");
  }
  ::setpgid(program_, guard_);
}

Child::~Child() {
  siginfo_t how;
  if (!has_ended(how) || how.si_code != CLD_EXITED) {
    ::kill(guard_, give_up_signal);
    ::kill(guard_, SIGCONT);
    // Left unreaped, so that the group's number cannot pass to another process.
    ::waitid(P_PID, guard_, &how, WEXITED | WNOWAIT);
  }
  ::kill(is_left_alone_ ? guard_ : -guard_, SIGKILL);
  ::kill(program_, SIGKILL);  // In case it has left the group.
  ::waitpid(program_, nullptr, 0);
  ::waitpid(guard_, nullptr, 0);
}

bool Child::has_ended(siginfo_t& how, rusage* usage) const {
  how = {};
  // The C library's waitid has no argument for the usage.
  ::syscall(SYS_waitid, P_PID, program_, &how, WEXITED | WNOHANG | WNOWAIT, usage);
  return how.si_pid != 0;
}

}  // namespace bench
