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

/// Goes down Geant4's tree as its navigator would. A logical volume becomes one of the engine's for
/// each solid and material that it takes, in the frame of that solid.
class TreeReader {
 public:
  explicit TreeReader(G4VPhysicalVolume& world) {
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
    return std::move(exported_);
  }

 private:
  using Key =
      std::tuple<G4LogicalVolume const*, G4Material const*, std::size_t, std::array<double, 12>>;

  /// Of the history's last volume, which has this body.
  std::size_t volume_of(Body const& body) {
    G4LogicalVolume& logical = *history_.GetTopVolume()->GetLogicalVolume();
    G4Material const* const material = logical.GetMaterial();
    if (material == nullptr) {
      throw InputError("the volume '{}' has no material", plain_name(logical.GetName()));
    }
    Key const key{&logical, material, body.solid, std::bit_cast<std::array<double, 12>>(body.pose)};
    if (auto const known = volumes_.find(key); known != volumes_.end()) return known->second;

    model::Volume volume{plain_name(logical.GetName()), body.solid,
                         index_of(*material),           cuts_of(logical),
                         daughters_of(logical, body),   logical.GetSensitiveDetector() != nullptr};
    std::size_t const index = exported_.logical.size();
    if (index == gdml::max_volumes) {
      throw InputError("the volume '{}' takes it past the limit of {} different volumes",
                       volume.name, gdml::max_volumes);
    }
    exported_.detector.volumes.push_back(std::move(volume));
    exported_.logical.push_back(&logical);
    if (nested_placements(logical) == 0) volumes_.emplace(key, index);
    return index;
  }

  std::vector<model::Placement> daughters_of(G4LogicalVolume const& mother, Body const& body) {
    std::size_t const count = daughter_count(mother);
    if (count == 0) return {};
    check_room(placements_ += static_cast<double>(count), mother);
    EVolume const kind = mother.GetDaughter(0)->VolumeType();
    if (kind == kExternal) {
      throw InputError("the daughters of '{}' are an external navigator's",
                       plain_name(mother.GetName()));
    }
    double const reach = kind == kReplica ? sliced_reach() : 0;
    std::vector<model::Placement> daughters;
    daughters.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      auto const [physical, copy] = daughter_at(mother, i);
      enter(history_, {physical, copy});
      model::Transform const place = rectify_(
          transform_of(G4AffineTransform(physical->GetRotation(), physical->GetTranslation())),
          physical->GetName());
      Body const own =
          kind == kReplica
              ? Body{slice_of(body, reach, *physical, copy, place, shapes_)}
              : solids_.read(*physical->GetLogicalVolume()->GetSolid(), kind == kParameterised);
      daughters.push_back({volume_of(own), inverse(body.pose) * place * own.pose, copy});
      history_.BackLevel();
    }
    return daughters;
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

  std::size_t index_of(G4Material const& material) {
    auto const [entry, is_new] = materials_.try_emplace(&material, materials_.size());
    if (is_new) {
      exported_.detector.materials.push_back(material_of(material));
      exported_.materials.push_back(&material);
    }
    return entry->second;
  }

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

ExportedDetector read_volume_tree(G4VPhysicalVolume& world) { return TreeReader(world).read(); }

}  // namespace shower::g4
