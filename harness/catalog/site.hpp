#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/json.hpp"
#include "support/process.hpp"

namespace bench {

inline constexpr char per_gpu[] = "per-gpu";

enum class Adapter { shower_sim, celer_sim, google_benchmark, command };

/// In the order of `Adapter`. `engines/engine.cpp` has the rest of each one's row.
inline constexpr std::array<std::string_view, 4> adapter_names = {"shower-sim", "celer-sim",
                                                                  "google-benchmark", "command"};

/// A program to measure. What is empty takes its adapter's default.
struct EngineEntry {
  std::string name;
  Adapter adapter = Adapter::shower_sim;
  Path program{};
  Words arguments{};
  Environment environment{};
  std::vector<std::string> modes{};
  std::string navigator{};
  std::string precision{};
  std::optional<JsonNode> input{};  ///< A JSON merge patch for the adapter's input.
  Path folder = ".";                ///< Where it runs a problem that has no file.
};

enum class Launcher { local, slurm };

/// In the order of `Launcher`.
inline constexpr std::array<std::string_view, 2> launcher_names = {"local", "slurm"};

/// How work is started on a system.
struct Site {
  std::optional<int> instances = 1;  ///< That run at once on a node. Unset: one for each GPU.
  bool bind = true;                  ///< Whether each is held to its share of the cores.
  Launcher launcher = Launcher::local;
  Words slurm_options;
  Words modules;
  Environment environment;
  std::vector<EngineEntry> engines;  ///< None: `shower-sim` alone.
};

/// Reads those keys of a system file, whose paths are relative to `folder`.
Site read_site(JsonNode const& root, Path const& folder);

}  // namespace bench
