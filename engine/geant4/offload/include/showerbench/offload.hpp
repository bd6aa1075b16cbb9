#pragma once

#include <G4VPhysicsConstructor.hh>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

/// Lets the showerbench engine transport a Geant4 program's electrons, positrons and photons:
///
///     physics_list->RegisterPhysics(new showerbench::OffloadPhysics(options));
///
/// With the default options the program's results stay as they are: what the engine cannot do is
/// left to Geant4. docs/guides/offload.md has the details, and the macro commands.
namespace showerbench {

struct OffloadOptions {
  bool gpu = false;               ///< Otherwise each worker thread does the engine's work itself.
  int device = 0;                 ///< The GPU's index among those that CUDA sees.
  std::uint64_t track_slots = 0;  ///< Tracks to keep in flight on the GPU; 0 for the default.
  bool msc = true;                ///< False turns it off in the engine, even if Geant4 has it.
  bool fluctuations = true;       ///< Likewise.
  /// A map's file. It spares the sampling of Geant4's field, wherever it agrees with that.
  std::string field_map{};
  bool single_precision = false;  ///< For summed hits.
  bool enabled = true;
  /// Each sensitive touchable gets one step an event, with the sum of its deposits and nothing
  /// else.
  bool summed_hits = false;
  std::vector<std::string> regions{};            ///< If there are any, the engine takes only these.
  std::vector<std::string> ignored_processes{};  ///< The engine takes tracks in spite of these.
};

/// What the engine was given over the runs that have ended. Energies are kinetic, in MeV.
struct OffloadSummary {
  std::uint64_t tracks = 0;
  double energy = 0;
  double escaped_energy = 0;
  /// With summed hits: abandoned, because they circled in a field or were stuck.
  std::uint64_t lost_tracks = 0;
  double lost_energy = 0;
};

/// Compares the engine with Geant4's geometry, physics and fields before each run's first event. A
/// missing GPU, map or region ends the program, with one line on standard error and code 2.
class OffloadPhysics final : public G4VPhysicsConstructor {
 public:
  /// Call it on the master thread.
  explicit OffloadPhysics(OffloadOptions options = {});
  ~OffloadPhysics() override;

  [[nodiscard]] OffloadSummary summary() const;

  void ConstructParticle() override;
  void ConstructProcess() override;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace showerbench
