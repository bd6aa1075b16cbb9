#pragma once

#include <signal.h>
#include <sys/resource.h>

#include <array>

#include "support/process.hpp"

namespace bench {

/// A running program, in a process group that ends with this object or with this process.
///
/// The kernel can signal a child when its parent dies, but not a child's children. The group is
/// therefore led by a guard, which does nothing but wait for that signal and then end the group.
class Child {
 public:
  /// Standard input, output and error, and the side output or -1.
  using Descriptors = std::array<int, 4>;

  Child(Command const& command, Descriptors const& streams);
  Child(Child const&) = delete;
  ~Child();

  /// `how` and `usage` are filled in if it has.
  bool has_ended(siginfo_t& how, rusage* usage = nullptr) const;

  void ask_to_stop() const { ::kill(program_, SIGTERM); }

 private:
  bool is_left_alone_;
  pid_t guard_;
  pid_t program_;
};

}  // namespace bench
