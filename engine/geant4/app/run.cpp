#include "geant4/app/run.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <G4MTRunManager.hh>
#include <G4RunManagerKernel.hh>
#include <G4Version.hh>
#include <cstdlib>
#include <limits>

#include "apps/ending.hpp"
#include "apps/messages.hpp"
#include "apps/overlap_notice.hpp"
#include "core/error.hpp"
#include "geant4/app/actions.hpp"
#include "geant4/app/gdml_world.hpp"
#include "geant4/app/physics_list.hpp"
#include "geant4/app/tracking_manager.hpp"
#include "geant4/app/voxel_navigator.hpp"
#include "geant4/offload/geometry/exported_detector.hpp"
#include "geant4/offload/geometry/transforms.hpp"
#include "transport/results/dose_scores.hpp"

namespace shower::g4 {
namespace {

/// For the handler below, which takes no arguments.
RunFiles const* open_files = nullptr;

/// Nothing catches what a worker of Geant4 throws, and the other workers cannot be unwound.
[[noreturn]] void end_after_failure() {
  static std::mutex first_only;
  first_only.lock();
  int const exit_code = exit_code_of("shower-g4", []() -> int {
    if (std::current_exception()) throw;
    throw std::runtime_error("Geant4 gave up");
  });
  open_files->discard();
  std::_Exit(exit_code);
}

/// The base class counts through the events that were asked for while the workers run them, which
/// takes seconds for a run that is left open until the feed ends.
class OpenRunManager final : public G4MTRunManager {
  void DoEventLoop(G4int events, char const* macro, G4int selected) override {
    InitializeEventLoop(events, macro, selected);
  }
};

/// The offload's check navigates before the first run, for which Geant4 waits since 11.3.
void close_geometry_early(auto& kernel) {
  if constexpr (requires { kernel.ResetNavigatorAtInitialization(); }) {
    kernel.ResetNavigatorAtInitialization();
  }
}

void set_world_cuts(G4VUserPhysicsList& list, Problem const& problem, model::RangeCuts of_file) {
  list.SetDefaultCutValue(problem.physics.range_cut.value_or(of_file.electron) * CLHEP::cm);
  list.SetCutValue(problem.physics.range_cut.value_or(of_file.photon) * CLHEP::cm, "gamma");
}

/// Geant4 may have several volumes for the voxels' box, such as a mirrored one. The engine has one.
ExportedDetector export_with_phantom(Construction const& construction,
                                     model::Detector const& detector) {
  ExportedDetector exported = export_detector();
  if (!detector.phantom) return exported;
  auto const handedness = [&](std::size_t volume) {
    return construction.voxels()->handedness(*exported.logical[volume]);
  };
  model::Transform const mirror{scaling({1, 1, -1}), {0, 0, 0}};
  std::size_t box = 0;
  while (handedness(box) == 0) ++box;
  for (std::size_t mother = 0; mother < exported.logical.size(); ++mother) {
    for (model::Placement& daughter : exported.detector.volumes[mother].daughters) {
      if (handedness(mother) < 0) daughter.transform = mirror * daughter.transform;
      if (handedness(daughter.volume) < 0) daughter.transform = daughter.transform * mirror;
      if (handedness(daughter.volume) != 0) daughter.volume = box;
    }
  }
  exported.detector.phantom = detector.phantom;
  exported.detector.phantom->volume = box;
  return exported;
}

/// The input's outputs name the volumes and materials as its file does.
void start_engine(Offload& offload, Construction const& construction,
                  model::Detector const& detector, Problem const& problem,
                  RunOptions const& options, DoseView mesh, bool weights) {
  ExportedDetector exported = export_with_phantom(construction, detector);
  for (std::size_t index = 0; index < exported.logical.size(); ++index) {
    model::Volume const& own =
        detector
            .volumes[offload.volumes.emplace_back(construction.index_of(*exported.logical[index]))];
    model::Volume& volume = exported.detector.volumes[index];
    volume.name = own.name;
    exported.detector.materials[volume.material].name = detector.materials[own.material].name;
  }
  for (std::size_t label = detector.volumes.size(); label < detector.tally_count(); ++label)
    offload.volumes.push_back(label);
  if (mesh.volume != no_index) mesh.volume = exported.detector.phantom->volume;
  offload.engine.emplace(exported.detector, problem, options, std::vector<Within>(), mesh, weights);
}

/// A worker that waits for the card leaves its core to another.
int usual_workers(RunOptions const& options) {
  constexpr int for_each_core = 2;
  return available_cores() * (options.mode == Mode::gpu && !options.ceiling ? for_each_core : 1);
}

void add_engine_part(Offload const& offload, Totals& totals, RunReport& report) {
  Engine const& engine = *offload.engine;
  totals.add(engine.service().totals(), offload.volumes);
  int const workers = *report.options.threads;
  report.options = engine.service().options();
  report.options.threads = workers;
  report.offloaded = engine.offloaded();
  if (Gpu const* const gpu = engine.service().gpu()) report.device = gpu->report();
}

}  // namespace

RunReport run(Input const& input, model::Detector& detector, RunFiles& files) {
  Stopwatch const setup_clock;
  G4VPhysicalVolume& world = read_world(input, detector);
  note_overlaps(detector);
  Problem const& problem = input.problem;
  RunReport report;
  RunOptions& options = report.options = input.options;
  options.threads = options.threads.value_or(usual_workers(options));
  Feed feed(input, detector);
  std::optional<KeptEvents> kept;
  if (problem.keeps_events()) kept.emplace(detector, problem, *files.writer());
  open_files = &files;
  std::size_t const cell_count = first_volume_cell + detector.tally_count();
  SharedTallies tallies{Totals(cell_count)};
  std::optional<DoseTally> dose;
  if (problem.dose)
    tallies.dose = dose.emplace(detector, *problem.dose, problem.events.has_value()).view();
  Offload engine_part;
  std::optional<Engine>& engine = engine_part.engine;
  std::function<void()> offload;
  if (options.geant4 == Geant4Part::rest) {
    offload = [&] {
      // The threads that drive the card must not queue behind the workers.
      if (options.mode == Mode::gpu && G4Threading::IsWorkerThread())
        setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, 0) + 10);
      TrackingManager::install(engine_part);
    };
  }

  // Geant4's objects stay until the process ends: after an exception they cannot be taken apart.
  std::set_terminate(end_after_failure);
  G4MTRunManager& manager = *new OpenRunManager;
  [[maybe_unused]] auto const* const handler = new ThrowingHandler;  // It registers itself.
  manager.SetNumberOfThreads(*options.threads);
  // The feed deals out the events and their seeds.
  G4MTRunManager::SetSeedOncePerCommunication(1);
  manager.SetEventModulo(1000);
  auto& construction = *new Construction(input, detector, world, kept ? &*kept : nullptr);
  manager.SetUserInitialization(&construction);
  G4VModularPhysicsList* const physics = make_physics_list(problem, offload);
  manager.SetUserInitialization(physics);
  set_world_cuts(*physics, problem, detector.volumes.back().cuts);
  manager.SetUserInitialization(
      new Actions(feed, problem.seed, [&] { return Scorer(construction, tallies, cell_count); }));
  try {
    manager.InitializeGeometry();
  } catch (InputError const&) {
    throw;
  } catch (std::runtime_error const& error) {
    throw InputError("{}: {}", input.geometry.string(), error.what());
  }
  if (detector.phantom)
    manager.SetUserInitialization(new VoxelNavigation(construction.add_voxels()));
  if (offload) close_geometry_early(*G4RunManagerKernel::GetRunManagerKernel());
  manager.Initialize();
  if (offload && !options.ceiling) {
    start_engine(engine_part, construction, detector, problem, options, tallies.dose,
                 feed.intake().is_weighted());
  }
  feed.start(construction.world());

  while (!feed.ended()) {
    Intake const before = feed.intake();
    feed.open_batch();
    manager.BeamOn(std::numeric_limits<int>::max() / 2);
    if (!dose || feed.intake().primaries == before.primaries) continue;
    dose->end_batch(feed.intake().total_size() - before.total_size(),
                    engine ? engine->service().take_dose() : std::span<std::uint64_t const>(),
                    *options.threads);
  }
  if (engine) add_engine_part(engine_part, tallies.totals, report);
  if (kept) files.writer()->close();
  report.transport_seconds = feed.seconds();
  report.transport_start = unix_seconds() - report.transport_seconds;
  report.setup_seconds = setup_clock.seconds() - report.transport_seconds;

  feed.fill(report);
  report.scores = tallies.totals.score(detector, feed.intake());
  // Nuclei take and give energy, so there is no balance to show.
  if (problem.physics.hadronic || options.ceiling)
    report.scores.worst_energy_imbalance = std::numeric_limits<double>::quiet_NaN();
  if (dose)
    score_dose(*dose, detector, *problem.dose, {available_cores(), is_asked_to_stop},
               report.scores);
  report.geant4_version = version();
  return report;
}

std::string version() {
  constexpr int number = G4VERSION_NUMBER;
  return fmt::format("{}.{}.{}", number / 100, number / 10 % 10, number % 10);
}

}  // namespace shower::g4
