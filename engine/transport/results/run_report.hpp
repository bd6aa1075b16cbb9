#pragma once

#include <map>
#include <vector>

#include "transport/results/scores.hpp"
#include "transport/run_options.hpp"
#include "transport/source/events.hpp"

namespace shower {

struct KernelReport {
  std::string name;
  int registers = 0;
  int local_bytes = 0;   ///< Stack and spills of one thread.
  double occupancy = 0;  ///< Theoretical: resident threads over the most that the card allows.
  std::string symbol{};  ///< A part of its mangled name that no other kernel of the run has.
};

struct DeviceReport {
  std::string name;
  std::string architecture;  ///< Such as `sm_90`.
  int multiprocessors = 0;
  std::uint64_t memory_bytes = 0;
  std::string driver_version;  ///< The newest CUDA version that the driver supports.
  std::string runtime_version;
  std::uint64_t peak_memory_bytes = 0;  ///< In use on the card, the context included.
  std::vector<KernelReport> kernels;
};

struct RankReport {
  std::uint64_t events = 0;
  double transport_seconds = 0;  ///< Until its own last primary was done.
};

struct RunReport {
  RunOptions options;  ///< With every default filled in.
  Scores scores;
  double setup_seconds = 0;  ///< Building the geometry and the tables, and preparing the device.
  double transport_seconds = 0;
  std::map<std::string, double> action_seconds;  ///< Empty where the mode does not time them.
  std::optional<DeviceReport> device;
  std::uint64_t device_primaries = 0;          ///< How many of the primaries the GPU took.
  std::uint64_t events = 0;                    ///< That were finished.
  bool partial = false;                        ///< Whether it was stopped before its end.
  std::uint64_t unfinished_primaries = 0;      ///< That ran, of events that then were not finished.
  std::map<int, ParticleCount> not_simulated;  ///< The events' other particles, by PDG code.
  ParticleCount outside_world;                 ///< Primaries that started there, and so escaped.
  std::string geant4_version;                  ///< Empty if it took no part.
  ParticleCount offloaded;                     ///< The tracks that Geant4 handed to the engine.
  std::optional<double> reduction_seconds;     ///< Adding the ranks' tallies, and scoring them.
  std::vector<RankReport> ranks;               ///< Empty without `EventFlow::ranks`.
  double transport_start = 0;                  ///< Seconds since 1970.
};

}  // namespace shower
