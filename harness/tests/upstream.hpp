#pragma once

#include <cstdlib>

#include "tests/workspace.hpp"

namespace bench {

/// For tests on what the Celeritas regression suite has recorded.
class Upstream : public Workspace {
 protected:
  void SetUp() override {
    if (!std::filesystem::is_directory(upstream))
      GTEST_SKIP() << "SHOWERBENCH_DATA has no upstream/";
  }

  /// Read at start-up, since a workspace hides the variable from the harness.
  static inline Path const upstream = [] {
    char const* const data = std::getenv("SHOWERBENCH_DATA");
    return data ? std::filesystem::absolute(Path(data) / "upstream") : Path();
  }();
};

}  // namespace bench
