#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engines/engine.hpp"
#include "runner/sizing.hpp"

namespace bench {

struct KeptSize {
  Case key;
  double seconds_per_repeat;
  std::string hardware;
  std::string input_sha256;
  int cores;
  Size size;
};

/// The sizes of one system's cases, kept from run to run so that their timings compare. A size
/// holds while the case's input, the hardware and the length of a repeat stay the same.
class SizeBook {
 public:
  /// A damaged file is named on standard error, and the cases are sized anew.
  SizeBook(Path const& system_folder, Hardware const& hardware, double seconds_per_repeat);

  std::optional<Size> find(Job const& job) const;

  /// The median gain of the cases already sized in this one's mode and engine, or 1.
  double expected_gain(Case const& key) const;

  /// Writes the file at once, keeping what other processes have added to it.
  void keep(Job const& job, Size const& size);

 private:
  /// Returns what is wrong with the file, if anything.
  std::optional<std::string> reload();

  Path file_;
  std::string hardware_;
  double seconds_per_repeat_;
  std::vector<KeptSize> entries_;
};

}  // namespace bench
