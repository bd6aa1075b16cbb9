#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "transport/run_options.hpp"

namespace bench {

/// Those of `shower-sim`, and then those of `shower-g4`.
inline constexpr auto mode_names = [] {
  std::array<std::string_view, shower::mode_names.size() + shower::geant4_mode_names.size()> all;
  std::ranges::copy(shower::geant4_mode_names,
                    std::ranges::copy(shower::mode_names, all.begin()).out);
  return all;
}();

/// The modes that speedups are taken over: the engine on CPU threads, and Geant4 alone.
inline constexpr std::string_view cpu_mode = "cpu";
inline constexpr std::string_view geant4_mode = "g4";
/// No system lists it. With hadrons it comes with `cpu+g4`, and is that with no engine at all.
inline constexpr std::string_view ceiling_mode = "ceiling";
inline constexpr std::string_view cpu_offload_mode = "cpu+g4";

/// Geant4 hands e-, e+ and photons to the engine.
constexpr bool is_offload(std::string_view mode) { return mode.ends_with("+g4"); }

constexpr bool needs_geant4(std::string_view mode) {
  return mode == geant4_mode || mode == ceiling_mode || is_offload(mode);
}

constexpr bool needs_gpu(std::string_view mode) {
  return mode.starts_with("gpu") || mode == "mixed";
}

/// The first of the modes that promise one digest with this one. Geant4 alone promises none.
constexpr std::optional<std::string_view> digest_family(std::string_view mode) {
  if (is_offload(mode)) return cpu_offload_mode;
  if (needs_geant4(mode)) return std::nullopt;
  return cpu_mode;
}

}  // namespace bench
