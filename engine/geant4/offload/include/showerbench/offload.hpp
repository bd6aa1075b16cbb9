#pragma once

#include <G4VPhysicsConstructor.hh>
#include <cstdint>
#include <memory>
#include <string>

/// Lets the showerbench engine transport a Geant4 program's electrons, positrons and photons:
///
///     physics_list->RegisterPhysics(new showerbench::OffloadPhysics(options));
///
/// docs/guides/offload.md says what sensitive detectors then get, and what the engine's physics
/// leaves out.
namespace showerbench {

struct OffloadOptions {
  bool gpu = false;               ///< Otherwise each worker thread does the engine's work itself.
  int device = 0;                 ///< The GPU's index among those that CUDA sees.
  std::uint64_t track_slots = 0;  ///< Tracks to keep in flight on the GPU; 0 for the default.
  bool msc = true;
  bool fluctuations = true;
  /// A map's file, for a field that is not uniform. It holds wherever Geant4 has a field.
  std::string field_map;
  bool single_precision = false;
};

/// What the engine was given over the runs that have ended. Energies are kinetic, in MeV.
struct OffloadSummary {
  std::uint64_t tracks = 0;
  double energy = 0;
  double escaped_energy = 0;
  std::uint64_t lost_tracks = 0;  ///< Abandoned, because they circled in a field or were stuck.
  double lost_energy = 0;
};

/// Takes the geometry, cuts, field and sensitive volumes from Geant4 before each run's first event.
/// Whatever the engine cannot take ends the program, with one line on standard error and code 2.
class OffloadPhysics final : public G4VPhysicsConstructor {
 public:
  /// Call it on the master thread.
  explicit OffloadPhysics(OffloadOptions options = {});
  ~OffloadPhysics() override;

  [[nodiscard]] OffloadSummary summary() const;

  void ConstructParticle() override;
  void ConstructProcess() override;

 private:
  class Runs;

  std::unique_ptr<Runs> runs_;
};

}  // namespace showerbench
