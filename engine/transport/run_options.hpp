#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/precision.hpp"
#include "geometry/navigation/navigator_choice.hpp"

namespace shower {

enum class Mode { cpu, gpu, gpu_sync, mixed };

/// Names in inputs and results, in the order of `Mode`.
inline constexpr std::array<std::string_view, 4> mode_names = {"cpu", "gpu", "gpu+sync", "mixed"};

inline constexpr std::array<std::string_view, 3> geant4_mode_names = {"g4", "cpu+g4", "gpu+g4"};

/// What Geant4 does in a run: nothing; everything; or all but e-, e+ and photons, which it hands to
/// the engine in mode `cpu` or `gpu`.
enum class Geant4Part { none, all, rest };

/// How the work is done. None of it but `geant4`, `navigator` and `precision` changes the scores.
/// What is unset gets a default that fits.
struct RunOptions {
  Mode mode = Mode::cpu;
  std::optional<int> threads;  ///< CPU threads that transport.
  int device = 0;
  std::optional<std::uint64_t> track_slots;    ///< Tracks to keep in flight on the GPU.
  std::optional<std::uint64_t> primary_batch;  ///< Most primaries that a worker takes at once.
  std::optional<double> secondary_factor;      ///< Scales the queues' room for secondaries.
  std::optional<int> streams;                  ///< Independent sets of queues on the GPU.
  Geant4Part geant4 = Geant4Part::none;
  Navigator navigator = Navigator::solids;
  Precision precision = Precision::double_precision;
  /// With `Geant4Part::rest`: the engine's particles end at birth, which shows the most that any
  /// engine could gain.
  bool ceiling = false;

  [[nodiscard]] std::string mode_name() const {
    if (geant4 == Geant4Part::all) return "g4";
    return std::string(mode_names[static_cast<std::size_t>(mode)]) +
           (geant4 == Geant4Part::rest ? "+g4" : "");
  }
};

}  // namespace shower
