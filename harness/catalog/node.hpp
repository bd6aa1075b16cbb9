#pragma once

#include <vector>

#include "catalog/system.hpp"

namespace bench {

/// One instance's part of a node.
struct Slot {
  std::vector<int> cpus;  ///< Empty: any.
  Environment environment;
  Gpu gpu{};            ///< The one that it uses, if there is one.
  bool yields = false;  ///< Whether an engine's own environment overrules this one.
};

struct Division {
  int cores = 1;  ///< Of each instance.
  std::vector<Slot> slots{1};
};

/// Divides what was detected as the system's file says. `cpus` are those that may be used, with
/// neighbours together.
Division divide_node(System const& system, Hardware const& detected, std::vector<int> const& cpus);

}  // namespace bench
