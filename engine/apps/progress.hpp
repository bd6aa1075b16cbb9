#pragma once

#include <cstdint>

namespace shower {

/// Tells standard error how far a long run has come: on a terminal in one line that is rewritten,
/// elsewhere in a new line every ten seconds.
class Progress {
 public:
  /// `primaries` is 0 if their number is not known.
  explicit Progress(std::uint64_t primaries);
  Progress(Progress const&) = delete;
  Progress& operator=(Progress const&) = delete;
  ~Progress();

  void update(std::uint64_t started, double seconds);

 private:
  std::uint64_t primaries_;
  bool on_terminal_;
  bool shown_ = false;
  double next_seconds_ = 3;
};

}  // namespace shower
