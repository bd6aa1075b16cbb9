#pragma once

#include <G4LogicalVolume.hh>
#include <G4ParticleDefinition.hh>
#include <G4VUserEventInformation.hh>
#include <memory>
#include <mutex>

#include "apps/progress.hpp"
#include "backend/run.hpp"
#include "core/stopwatch.hpp"
#include "io/events/event_file.hpp"
#include "io/input/input.hpp"
#include "transport/source/gun.hpp"
#include "transport/source/intake.hpp"
#include "transport/source/volume_source.hpp"

namespace shower::g4 {

/// The primaries of one of Geant4's events.
struct Shot final : G4VUserEventInformation {
  struct Start {
    G4ParticleDefinition const* particle;
    Vec3d position;
    std::optional<Vec3d> direction;  ///< None for isotropic.
    double energy;
    std::size_t group = 0;
    double time = 0;
  };

  std::uint64_t index = 0;  ///< No other of any job has it. If events are kept, the event's.
  std::int64_t number = 0;  ///< As its file gives it.
  double weight = 1;        ///< Likewise.
  std::optional<double> relative_weight;  ///< None if all events weigh the same.
  double energy = 0;
  std::vector<Start> starts;
  std::vector<Start> outside;  ///< They start outside the world, and Geant4 does not get them.

  void Print() const override {}
};

/// That of this thread's event. Null for the empty event with which a thread ends.
Shot const* current_shot();

/// Deals a run's primaries to the threads as each is free, and counts them.
class Feed {
 public:
  Feed(Input const& input, model::Detector const& detector);

  /// Call it once Geant4 is initialised. Throws `InputError` if it cannot shoot the gun.
  void start(G4LogicalVolume const& world);

  /// Begins a batch of a dose mesh, after which `next` waits for this call again.
  void open_batch();

  /// Null after the last of the run or the batch, or once the run is asked to stop. Throws
  /// `InputError` for a damaged event.
  std::unique_ptr<Shot> next();

  [[nodiscard]] bool ended() const { return ended_; }
  /// Since the first event was asked for. Until then Geant4 is still preparing its geometry.
  [[nodiscard]] double seconds() const { return clock_.seconds(); }
  [[nodiscard]] Intake const& intake() const { return intake_; }
  /// Sets what it says of the events.
  void fill(RunReport& report) const;

 private:
  /// A source in a volume, whose points the engine's navigator finds.
  struct Filling {
    Filling(model::Detector const& detector, std::string const& volume)
        : geometry(detector), voxels(detector), source(detector, geometry, voxels, volume) {}

    Vec3d draw(Vec3d direction, Rng& rng) const;

    Geometry geometry;
    VoxelStore voxels;
    VolumeSource source;
    GeometryView view = geometry.view();
  };

  bool load_gun(Shot& shot);
  bool load_event(Shot& shot);
  void add(Shot& shot, Shot::Start const& start);
  [[nodiscard]] bool batch_is_full() const;
  [[nodiscard]] bool is_outside(Vec3d position) const;

  Problem const& problem_;
  std::optional<EventFile> file_;
  std::uint64_t per_shot_;
  std::uint64_t first_primary_;  ///< Of the gun.
  Gun shape_;
  std::optional<Filling> filling_;
  std::uint64_t batches_ = 0;
  std::uint64_t batch_end_ = std::numeric_limits<std::uint64_t>::max();  ///< In primaries.
  double batch_energy_ = 0;
  bool file_ends_batch_ = false;
  G4VSolid const* world_ = nullptr;
  std::vector<G4ParticleDefinition const*> gun_;
  std::vector<G4ParticleDefinition const*> kinds_;  ///< Each of those once.
  std::mutex mutex_;
  std::uint64_t shots_ = 0;
  bool ended_ = false;
  std::optional<Stopwatch> since_stop_;
  Intake intake_;
  std::map<int, ParticleCount> not_simulated_;
  ParticleCount outside_;
  Stopwatch clock_;
  Progress progress_;
};

}  // namespace shower::g4
