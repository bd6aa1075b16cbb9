#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "backend/ranks.hpp"
#include "backend/slices.hpp"
#include "geometry/model.hpp"
#include "geometry/navigator_choice.hpp"
#include "transport/event_dealer.hpp"
#include "transport/problem.hpp"
#include "transport/readout.hpp"
#include "transport/scores.hpp"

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

  [[nodiscard]] std::string mode_name() const {
    if (geant4 == Geant4Part::all) return "g4";
    return std::string(mode_names[static_cast<std::size_t>(mode)]) +
           (geant4 == Geant4Part::rest ? "+g4" : "");
  }
};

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

/// What one event left in the sensitive touchables.
struct EventDeposits {
  struct Deposit {
    std::uint64_t touchable;  ///< Counted from 0 over the sensitive ones.
    Channel channel;
    double energy;
  };

  std::uint64_t event;  ///< Counted from 0 over the run.
  std::int64_t number;
  double weight;
  std::vector<Deposit> deposits;  ///< In the order of their touchables.
};

/// In seconds after a run is asked to stop: how long primaries still start, to finish an event.
inline constexpr double stop_grace = 0.5;

/// What flows into and out of a run while it goes on. The caller opens the problem's files.
struct EventFlow {
  EventStream events;  ///< If set, it replaces the problem's gun.
  /// If set, it is given every event that is finished, in their order.
  std::function<void(EventDeposits const&)> keep_deposits;
  EventSample sample{};  ///< Of `events`.
  /// If set, they share out the events. Only rank 0 gets the deposits, and the whole run's report.
  Ranks* ranks = nullptr;
  /// Once it returns true, the run ends early with what it has. Any thread may call it.
  std::function<bool()> must_stop{};
};

/// Told now and then how many primaries have started, and the seconds of transport so far.
using ProgressCallback = std::function<void(std::uint64_t started, double seconds)>;

/// Transports the problem's primaries. Throws `InputError` if the request cannot be met: no GPU,
/// more slots than the card holds, a gun outside the world.
RunReport run(model::Detector const& detector, Problem const& problem, RunOptions const& options,
              ProgressCallback const& progress = {}, EventFlow const& flow = {});

/// The CPUs that this process may use.
int available_cores();

}  // namespace shower
