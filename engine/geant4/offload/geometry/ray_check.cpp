#include "geant4/offload/geometry/ray_check.hpp"

#include <G4Navigator.hh>
#include <G4ReplicaNavigation.hh>
#include <G4StateManager.hh>
#include <G4VExceptionHandler.hh>
#include <algorithm>
#include <map>
#include <span>

#include "core/error.hpp"
#include "geant4/offload/convert.hpp"
#include "geant4/offload/geometry/aimed_rays.hpp"
#include "geometry/geometry.hpp"
#include "geometry/navigation/touchables.hpp"
#include "io/gdml/solids/mesh_repair.hpp"

namespace shower::g4 {
namespace {

/// Of one ray. Its start is what it was aimed for.
constexpr std::size_t most_stretches = 12;

/// What a navigator finds at a point.
struct Found {
  std::vector<Daughter> path;            ///< From the world's daughter down.
  G4Material const* material = nullptr;  ///< Null outside the world.

  bool operator==(Found const&) const = default;
};

struct Stretch {
  Found found;
  double end = 0;  ///< From the ray's origin, in cm.
};

struct NavigatorGaveUp {};

/// While it lives, this thread's Geant4 keeps its complaints about rays that are not the program's.
class Hush final : public G4VExceptionHandler {
 public:
  /// The base class has replaced `before` by the time that this could ask for it.
  explicit Hush(G4VExceptionHandler* before) : before_(before) {}
  Hush(Hush const&) = delete;
  Hush& operator=(Hush const&) = delete;
  ~Hush() override { G4StateManager::GetStateManager()->SetExceptionHandler(before_); }

  G4bool Notify(char const* /*origin*/, char const* /*code*/, G4ExceptionSeverity severity,
                char const* /*description*/) override {
    if (severity != JustWarning) throw NavigatorGaveUp{};
    return false;
  }

 private:
  G4VExceptionHandler* before_;
};

class Geant4Side final : G4Navigator {
 public:
  explicit Geant4Side(G4VPhysicalVolume* world) {
    SetWorldVolume(world);
    SetPushVerbosity(false);
  }

  Found locate(G4ThreeVector const& point) {
    return found_in(LocateGlobalPointAndSetup(point, nullptr, /*pRelativeSearch=*/false));
  }

  std::vector<Stretch> follow(AimedRay const& ray) {
    std::vector<Stretch> stretches;
    G4VPhysicalVolume const* volume =
        LocateGlobalPointAndSetup(ray.origin, &ray.direction, false, false);
    for (double gone = 0; gone < ray.length && stretches.size() < most_stretches;) {
      stretches.push_back({found_in(volume), ray.length / CLHEP::cm});
      if (volume == nullptr) break;
      double safety = 0;
      gone +=
          ComputeStep(ray.origin + gone * ray.direction, ray.direction, ray.length - gone, safety);
      if (gone >= ray.length) break;
      stretches.back().end = gone / CLHEP::cm;
      SetGeometricallyLimitedStep();
      volume =
          LocateGlobalPointAndSetup(ray.origin + gone * ray.direction, &ray.direction, true, false);
    }
    return stretches;
  }

  /// Of the solid of one daughter alone, or with no daughter, of the world's.
  [[nodiscard]] EInside side_of(std::span<Daughter const> path, G4ThreeVector const& point) const {
    G4NavigationHistory history;
    history.SetFirstEntry(GetWorldVolume());
    for (Daughter const& daughter : path) enter(history, daughter);
    G4ThreeVector const local = history.GetTopTransform().TransformPoint(point);
    if (history.GetTopVolumeType() == kReplica) {
      return G4ReplicaNavigation().Inside(path.back().physical, path.back().copy, local);
    }
    return history.GetTopVolume()->GetLogicalVolume()->GetSolid()->Inside(local);
  }

 private:
  Found found_in(G4VPhysicalVolume const* volume) const {
    if (volume == nullptr) return {};
    Found found{{}, volume->GetLogicalVolume()->GetMaterial()};
    for (int level = 1; std::cmp_less_equal(level, fHistory.GetDepth()); ++level) {
      G4VPhysicalVolume* const physical = fHistory.GetVolume(level);
      found.path.push_back({physical, physical->IsReplicated() ? fHistory.GetReplicaNo(level)
                                                               : physical->GetCopyNo()});
    }
    return found;
  }
};

class EngineSide {
 public:
  explicit EngineSide(ExportedDetector const& exported)
      : exported_(exported),
        geometry_(exported.detector),
        view_(geometry_.view()),
        places_(places_of(geometry_, exported)) {}

  [[nodiscard]] Found locate(Vec3d point) const {
    Location location{};
    return shower::locate(view_, {point, {0, 0, 1}}, location) ? found_at(location) : Found{};
  }

  [[nodiscard]] bool is_in_gap(Vec3d point) const {
    Location location{};
    return shower::locate(view_, {point, {0, 0, 1}}, location) &&
           exported_.gaps.contains(volume_index(view_, location));
  }

  [[nodiscard]] std::vector<Stretch> follow(Ray const& ray, double length) const {
    std::vector<Stretch> stretches;
    Location location{};
    bool inside = shower::locate(view_, ray, location);
    for (double gone = 0; gone < length && stretches.size() < most_stretches;) {
      stretches.push_back({inside ? found_at(location) : Found{}, length});
      if (!inside) break;
      Boundary const boundary =
          next_boundary(view_, view_.volumes[volume_index(view_, location)], location, never);
      gone += boundary.distance;
      if (gone >= length) break;
      stretches.back().end = gone;
      location.position = along(location.position, boundary.distance, location.direction);
      inside = cross(view_, location, boundary);
    }
    return stretches;
  }

  /// The signed distance to the solid of one daughter alone, or with no daughter, of the world.
  /// It is 0 if Geant4 is no judge of that solid.
  [[nodiscard]] double distance_from(std::span<Daughter const> path, Vec3d point) {
    std::uint32_t placement = view_.world;
    for (Daughter const& daughter : path) {
      point = point_in(view_, view_.placements[placement], point);
      std::vector<std::uint32_t> const& siblings =
          geometry_.daughters(view_.placements[placement].volume);
      auto const match = std::ranges::find(siblings, daughter,
                                           [&](std::uint32_t index) { return daughter_of(index); });
      if (match == siblings.end()) return never;
      placement = *match;
    }
    std::size_t const solid = exported_.detector.volumes[view_.placements[placement].volume].solid;
    return has_mesh_of_parts(solid) ? 0 : distance_to(view_, placement, point);
  }

  [[nodiscard]] double reach() const {
    return geometry_.bounds(exported_.detector.volumes.back().solid).reach();
  }

 private:
  bool has_mesh_of_parts(std::size_t solid) {
    if (auto const known = meshes_of_parts_.find(solid); known != meshes_of_parts_.end())
      return known->second;
    model::Shape const& shape = exported_.detector.solids[solid].shape;
    auto const* const mesh = std::get_if<model::Mesh>(&shape);
    bool found = mesh != nullptr && !gdml::is_one_closed_surface(*mesh);
    model::for_each_operand(
        shape, [&](model::Operand const& part) { found = found || has_mesh_of_parts(part.solid); });
    return meshes_of_parts_[solid] = found;
  }

  [[nodiscard]] Daughter daughter_of(std::uint32_t placement) const {
    return exported_.daughter(view_.placements[placement].mother, places_[placement]);
  }

  [[nodiscard]] Found found_at(Location const& location) const {
    model::Volume const& volume = exported_.detector.volumes[volume_index(view_, location)];
    Found found{{}, exported_.materials[volume.material]};
    climb(view_, location, [&](std::uint32_t placement) {
      found.path.push_back(daughter_of(placement));
      return true;
    });
    std::ranges::reverse(found.path);
    return found;
  }

  ExportedDetector const& exported_;
  Geometry geometry_;
  GeometryView view_;
  std::vector<std::uint32_t> places_;
  std::map<std::size_t, bool> meshes_of_parts_;
};

class RayCheck {
 public:
  explicit RayCheck(ExportedDetector const& exported)
      : world_(*exported.world),
        geant4_(exported.world),
        engine_(exported),
        margin_(least_overlap + (exported.skew + 1e-13) * engine_.reach()) {}

  void compare(AimedRay const& ray) {
    std::vector<Stretch> const theirs = geant4_.follow(ray);
    std::vector<Stretch> const ours = engine_.follow(
        {from_geant4(ray.origin, CLHEP::cm), from_geant4(ray.direction)}, ray.length / CLHEP::cm);
    double start = 0;
    for (auto their = theirs.begin(), our = ours.begin();
         their != theirs.end() && our != ours.end();) {
      double const end = std::min(their->end, our->end);
      if (end - start > 2 * margin_ && their->found != our->found) {
        judge(ray.origin + (start + end) / 2 * CLHEP::cm * ray.direction, their->found, our->found);
      }
      start = end;
      ++(their->end < our->end ? their : our);
    }
  }

 private:
  void judge(G4ThreeVector const& point, Found const& theirs, Found const& ours) {
    Vec3d const in_cm = from_geant4(point, CLHEP::cm);
    if (engine_.is_in_gap(in_cm)) return;
    if (geant4_.locate(point) != theirs || engine_.locate(in_cm) != ours) return;
    auto const refuse = [&](std::span<Daughter const> path, std::string_view difference) {
      auto const [physical, copy] = path.empty() ? Daughter{&world_, 0} : path.back();
      throw Misreading(
          InputError(
              "it has misread the volume '{}', copy {}: at ({:.9g}, {:.9g}, {:.9g}) cm, {}. "
              "Check that the solid is well formed, and that a parameterisation depends only "
              "on its copy number, or is a G4VNestedParameterisation",
              plain_name(physical->GetName()), copy, in_cm.x, in_cm.y, in_cm.z, difference),
          physical);
    };
    auto const compare_solids = [&](std::span<Daughter const> path) {
      EInside const side = geant4_.side_of(path, point);
      double const distance = engine_.distance_from(path, in_cm);
      if (side == kInside && distance > margin_) refuse(path, "only Geant4 is in it");
      if (side == kOutside && distance < -margin_) refuse(path, "only the engine is in it");
    };
    if (theirs.material == nullptr || ours.material == nullptr) return compare_solids({});
    if (theirs.path == ours.path) {
      refuse(ours.path,
             fmt::format("Geant4 has {} and the engine {}", std::string(theirs.material->GetName()),
                         std::string(ours.material->GetName())));
    }
    auto const shared = static_cast<std::size_t>(std::ranges::mismatch(theirs.path, ours.path).in1 -
                                                 theirs.path.begin());
    for (std::span<Daughter const> const path : {std::span(theirs.path), std::span(ours.path)}) {
      if (path.size() > shared) compare_solids(path.first(shared + 1));
    }
  }

  G4VPhysicalVolume& world_;
  Geant4Side geant4_;
  EngineSide engine_;
  double margin_;  ///< In cm. Surfaces that are nearer to each other than this are the same.
};

}  // namespace

void check_rays(ExportedDetector const& exported) {
  std::vector<AimedRay> const rays = aim_rays(*exported.world);
  RayCheck check(exported);
  Hush const hush(G4StateManager::GetStateManager()->GetExceptionHandler());
  for (AimedRay const& ray : rays) {
    try {
      check.compare(ray);
    } catch (NavigatorGaveUp) {
      // It has said nothing about the engine's reading, and starts the next ray afresh.
    }
  }
}

}  // namespace shower::g4
