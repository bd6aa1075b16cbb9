#pragma once

#include "support/json.hpp"

namespace bench {

/// What the compiler gave one of an engine's kernels.
struct KernelNeeds {
  std::string name;
  std::int64_t registers = 0;
  std::int64_t local_bytes = 0;       ///< A thread's spills and stack.
  double occupancy = 0;               ///< Theoretical.
  std::optional<std::string> symbol;  ///< A part of its mangled name.
};

/// Those that an engine's result lists, if any.
inline std::vector<KernelNeeds> read_kernel_needs(std::optional<JsonNode> const& result) {
  auto const system = result ? result->find("system") : std::nullopt;
  auto const list = system ? system->find("kernels") : std::nullopt;
  std::vector<KernelNeeds> kernels;
  if (!list) return kernels;
  for (JsonNode const& node : list->elements()) {
    // Other engines list other things.
    if (!node.find("local_bytes")) continue;
    kernels.push_back({node["name"].text(), node["registers"].integer(0),
                       node["local_bytes"].integer(0), node["occupancy"].number(),
                       node.optional_text("symbol")});
  }
  return kernels;
}

}  // namespace bench
