#pragma once

#include <signal.h>

#include <array>

#include "support/process.hpp"

namespace bench {

/// A running program, in a process group that ends with this object or with this process.
///
/// The kernel can signal a child when its parent dies, but not a child's children. The group is
/// therefore led by a guard, which does nothing but wait for that signal and then end the group.
class Child {
 public:
  Child(Command const& command, std::array<int, 3> const& standard_streams);
  Child(Child const&) = delete;
  ~Child();

  /// `how` is filled in if it has.
  bool has_ended(siginfo_t& how) const;

 private:
  bool is_left_alone_;
  pid_t guard_;
  pid_t program_;
};

}  // namespace bench
