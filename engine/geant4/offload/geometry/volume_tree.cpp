#include "geant4/offload/geometry/volume_tree.hpp"

#include <G4VPVParameterisation.hh>
#include <tuple>

#include "geant4/offload/geometry/daughters.hpp"
#include "geant4/offload/geometry/matter.hpp"
#include "geant4/offload/geometry/replica_slices.hpp"
#include "io/gdml/limits.hpp"

namespace shower::g4 {
namespace {

/// In cm. No point of the solid is that far from its origin.
double reach_of(G4VSolid const& solid) {
  G4ThreeVector low;
  G4ThreeVector high;
  solid.BoundingLimits(low, high);
  return (low.mag() + high.mag() + (high - low).mag()) / CLHEP::cm;
}

/// Those that were read for a daughter which was then left out.
void drop_unplaced(ExportedDetector& exported) {
  std::vector<model::Volume> volumes = std::exchange(exported.detector.volumes, {});
  std::vector<bool> placed(volumes.size());
  placed.back() = true;
  for (std::size_t mother = volumes.size(); mother-- > 0;) {
    if (!placed[mother]) continue;
    for (model::Placement const& daughter : volumes[mother].daughters)
      placed[daughter.volume] = true;
  }
  std::vector<G4LogicalVolume*> const logical = std::exchange(exported.logical, {});
  auto gaps = std::exchange(exported.gaps, {});
  std::vector<std::size_t> moved(volumes.size());
  for (std::size_t old = 0; old < volumes.size(); ++old) {
    if (!placed[old]) continue;
    moved[old] = exported.logical.size();
    for (model::Placement& daughter : volumes[old].daughters)
      daughter.volume = moved[daughter.volume];
    if (gaps.contains(old)) exported.gaps[moved[old]] = std::move(gaps[old]);
    exported.detector.volumes.push_back(std::move(volumes[old]));
    exported.logical.push_back(logical[old]);
  }
}

/// Goes down Geant4's tree as its navigator would. A logical volume becomes one of the engine's for
/// each solid and material that it takes, in the frame of that solid.
class TreeReader {
 public:
  TreeReader(G4VPhysicalVolume& world, Omissions const& omitted) : omitted_(omitted) {
    exported_.world = &world;
    history_.SetFirstEntry(&world);
  }

  ExportedDetector read() && {
    G4LogicalVolume& world = *exported_.world->GetLogicalVolume();
    check_room(nested_placements(world), world);
    G4VSolid const& solid = *world.GetSolid();
    volume_of({solids_.unmoved(solid.GetName(), solids_.read(solid, false))});
    exported_.detector.solids = shapes_.take();
    exported_.skew = rectify_.skew();
    if (!exported_.gaps.empty()) drop_unplaced(exported_);
    return std::move(exported_);
  }

 private:
  using Key =
      std::tuple<G4LogicalVolume const*, G4Material const*, std::size_t, std::array<double, 12>>;

  /// Of the history's last volume, which has this body.
  std::size_t volume_of(Body const& body) {
    G4LogicalVolume& logical = *history_.GetTopVolume()->GetLogicalVolume();
    G4Material* const material = logical.GetMaterial();
    if (material == nullptr) {
      throw InputError("the volume '{}' has no material", plain_name(logical.GetName()));
    }
    Key const key{&logical, material, body.solid, std::bit_cast<std::array<double, 12>>(body.pose)};
    if (auto const known = volumes_.find(key); known != volumes_.end()) return known->second;

    ExportedDetector::Gap gap;
    model::Volume volume{plain_name(logical.GetName()),
                         body.solid,
                         index_of(*material),
                         cuts_of(logical),
                         daughters_of(logical, body, gap),
                         logical.GetSensitiveDetector() != nullptr};
    std::size_t const index = exported_.logical.size();
    if (index == gdml::max_volumes) {
      throw InputError("the volume '{}' takes it past the limit of {} different volumes",
                       volume.name, gdml::max_volumes);
    }
    exported_.detector.volumes.push_back(std::move(volume));
    exported_.logical.push_back(&logical);
    if (!gap.cause.empty()) exported_.gaps[index] = std::move(gap);
    if (nested_placements(logical) == 0) volumes_.emplace(key, index);
    return index;
  }

  std::vector<model::Placement> daughters_of(G4LogicalVolume const& mother, Body const& body,
                                             ExportedDetector::Gap& gap) {
    std::size_t const count = daughter_count(mother);
    if (count == 0) return {};
    check_room(placements_ + static_cast<double>(count), mother);
    placements_ += static_cast<double>(count);
    EVolume const kind = mother.GetDaughter(0)->VolumeType();
    if (kind == kExternal) {
      throw InputError("the daughters of '{}' are an external navigator's",
                       plain_name(mother.GetName()));
    }
    double const reach = kind == kReplica ? sliced_reach() : 0;
    std::vector<model::Placement> daughters;
    daughters.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      Daughter const daughter = daughter_at(mother, i);
      enter(history_, daughter);
      try {
        daughters.push_back(placement_of(daughter, body, reach));
        gap.places.push_back(i);
      } catch (InputError const& error) {
        gap.cause = error.what();
      }
      history_.BackLevel();
      if (!gap.cause.empty() && kind != kNormal) return {};
    }
    return daughters;
  }

  /// Of the history's last volume.
  model::Placement placement_of(Daughter const& daughter, Body const& mother, double reach) {
    auto const [physical, copy] = daughter;
    if (omitted_.contains(physical)) throw InputError("{}", omitted_.at(physical));
    model::Transform const place = rectify_(
        transform_of(G4AffineTransform(physical->GetRotation(), physical->GetTranslation())),
        physical->GetName());
    Body const own =
        physical->VolumeType() == kReplica
            ? Body{slice_of(mother, reach, *physical, copy, place, shapes_)}
            : solids_.read(*physical->GetLogicalVolume()->GetSolid(), physical->IsParameterised());
    return {volume_of(own), inverse(mother.pose) * place * own.pose, copy};
  }

  /// From the origin of the history's last volume, which may itself be a slice.
  [[nodiscard]] double sliced_reach() const {
    auto level = static_cast<int>(history_.GetDepth());
    while (history_.GetVolumeType(level) == kReplica) --level;
    return 2 * reach_of(*history_.GetVolume(level)->GetLogicalVolume()->GetSolid());
  }

  /// A nested parameterisation chooses its materials by its ancestors' copy numbers, so each
  /// touchable that holds one is a volume of its own. This many placements come of one of them; 0
  /// if it holds none.
  double nested_placements(G4LogicalVolume const& logical) {
    if (logical.GetNoDaughters() == 0) return 0;
    if (auto const known = nested_.find(&logical); known != nested_.end()) return known->second;
    double below = 0;
    bool nests = false;
    for (std::size_t i = 0; i < logical.GetNoDaughters(); ++i) {
      G4VPhysicalVolume const& physical = *logical.GetDaughter(i);
      G4VPVParameterisation const* const rule = physical.GetParameterisation();
      nests |= rule != nullptr && rule->IsNested();
      below += physical.GetMultiplicity() * nested_placements(*physical.GetLogicalVolume());
    }
    return nested_[&logical] =
               nests || below > 0 ? below + static_cast<double>(daughter_count(logical)) : 0;
  }

  static void check_room(double placements, G4LogicalVolume const& mother) {
    if (placements <= gdml::max_placements) return;
    throw InputError("the copies within '{}' take it past the limit of {} placements",
                     plain_name(mother.GetName()), gdml::max_placements);
  }

  std::size_t index_of(G4Material& material) {
    if (!materials_.contains(&material)) {
      exported_.detector.materials.push_back(material_of(material));
      materials_.emplace(&material, exported_.materials.size());
      exported_.materials.push_back(&material);
    }
    return materials_[&material];
  }

  Omissions const& omitted_;
  ExportedDetector exported_;
  G4NavigationHistory history_;
  Rectifier rectify_;
  ShapeList shapes_;
  SolidReader solids_{shapes_, rectify_};
  std::map<Key, std::size_t> volumes_;
  std::unordered_map<G4Material const*, std::size_t> materials_;
  std::unordered_map<G4LogicalVolume const*, double> nested_;
  double placements_ = 0;
};

}  // namespace

ExportedDetector read_volume_tree(G4VPhysicalVolume& world, Omissions const& omitted) {
  return TreeReader(world, omitted).read();
}

}  // namespace shower::g4
