#include "geant4/app/phantom.hpp"

#include <G4Box.hh>
#include <G4NistManager.hh>
#include <G4PVParameterised.hh>
#include <G4PVPlacement.hh>
#include <G4PhantomParameterisation.hh>
#include <cmath>
#include <map>
#include <utility>

#include "core/error.hpp"
#include "geant4/offload/convert.hpp"

namespace shower::g4 {
namespace {

G4Material* find_material(std::string const& name) {
  for (G4Material* const material : *G4Material::GetMaterialTable()) {
    if (plain_name(material->GetName()) == name) return material;
  }
  G4Material* const material = G4NistManager::Instance()->FindOrBuildMaterial(name);
  if (material == nullptr) throw InputError("phantom.materials: Geant4 has no '{}'", name);
  return material;
}

/// It has tables of its own. With those of a base material, an electron's loss is 12% too low at a
/// quarter of the density.
G4Material* at_density(G4Material& base, double density) {
  auto* const material = new G4Material(
      fmt::format("{} {}", plain_name(base.GetName()), G4Material::GetNumberOfMaterials()),
      density * CLHEP::g / CLHEP::cm3, 1, base.GetState(), base.GetTemperature(),
      base.GetPressure());
  material->AddMaterial(&base, 1);
  material->GetIonisation()->SetMeanExcitationEnergy(
      base.GetIonisation()->GetMeanExcitationEnergy());
  material->GetIonisation()->SetDensityEffectParameters(&base);
  return material;
}

G4LogicalVolume* make_box(G4String const& name, G4ThreeVector const& half, G4Material* material) {
  return new G4LogicalVolume(new G4Box(name, half.x(), half.y(), half.z()), material, name);
}

/// Unless it is told the materials, Geant4 asks every voxel for its own at the start of each run,
/// and each batch of a dose mesh is a run.
class ListedPhantom final : public G4PhantomParameterisation {
 public:
  explicit ListedPhantom(std::vector<G4Material*> materials) {
    SetMaterials(materials);
    list_.materials = std::move(materials);
  }

  G4VVolumeMaterialScanner* GetMaterialScanner() override { return &list_; }

 private:
  struct List final : G4VVolumeMaterialScanner {
    std::vector<G4Material*> materials;

    [[nodiscard]] G4int GetNumberOfMaterials() const override {
      return static_cast<G4int>(materials.size());
    }
    [[nodiscard]] G4Material* GetMaterial(G4int index) const override { return materials[index]; }
  };

  List list_;
};

}  // namespace

Voxels::Voxels(model::Phantom const& phantom, G4LogicalVolume& box) : box_(box) {
  VoxelGrid const& grid = phantom.voxels->grid;
  auto const& solid = dynamic_cast<G4Box const&>(*box.GetSolid());
  // A grid that fills the box but for rounding is made to fill it exactly.
  auto const fitted = [&](int axis, double room) {
    double const reach = -grid.low[axis] * CLHEP::cm;
    return room > reach * (1 + model::phantom_fit) ? reach : room;
  };
  G4ThreeVector const half(fitted(0, solid.GetXHalfLength()), fitted(1, solid.GetYHalfLength()),
                           fitted(2, solid.GetZHalfLength()));
  G4ThreeVector const step(half.x() / grid.counts.x, half.y() / grid.counts.y,
                           half.z() / grid.counts.z);
  std::vector<G4Material*> materials = make_materials(phantom);
  set_label(*box.GetMaterial(), phantom.surrounding);
  grid_ = make_box(box.GetName(), half, box.GetMaterial());
  voxel_ = make_box(box.GetName(), step, materials.front());
  auto* const placed = new G4PVPlacement(nullptr, {}, grid_, "grid", &box, false, 0);

  auto* const rule = new ListedPhantom(std::move(materials));
  rule->SetVoxelDimensions(step.x(), step.y(), step.z());
  rule->SetNoVoxels(grid.counts.x, grid.counts.y, grid.counts.z);
  rule->SetMaterialIndices(indices_.data());
  rule->SetSkipEqualMaterials(true);
  rule->BuildContainerSolid(placed);
  auto* const voxels = new G4PVParameterised("voxels", voxel_, grid_, kUndefined,
                                             static_cast<int>(grid.count()), rule);
  voxels->SetRegularStructureId(1);
}

std::vector<G4Material*> Voxels::make_materials(model::Phantom const& phantom) {
  struct Bin {
    std::size_t label;
    double sum = 0;  ///< Of its voxels' densities, over the material's.
    double voxels = 0;
  };
  std::vector<Bin> bins;
  std::map<std::pair<std::size_t, long>, std::size_t> known;
  indices_.reserve(phantom.voxels->labels.size());
  for (std::size_t const label : phantom.voxels->labels) {
    double const density = phantom.density(indices_.size()) / phantom.materials[label].density;
    auto const [entry, is_new] =
        known.try_emplace({label, std::lround(100 * std::log(density))}, bins.size());
    if (is_new) bins.push_back({label});
    Bin& bin = bins[indices_.emplace_back(entry->second)];
    bin.sum += density;
    bin.voxels += 1;
  }
  std::vector<G4Material*> materials;
  for (auto const& [label, sum, voxels] : bins) {
    G4Material* material = find_material(phantom.materials[label].name);
    if (!phantom.voxels->densities.empty()) {
      material = at_density(*material, phantom.materials[label].density * sum / voxels);
    }
    set_label(*materials.emplace_back(material), label);
  }
  return materials;
}

void Voxels::set_label(G4Material const& material, std::size_t label) {
  labels_.resize(G4Material::GetNumberOfMaterials());
  labels_[material.GetIndex()] = label;
}

}  // namespace shower::g4
