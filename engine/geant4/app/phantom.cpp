#include "geant4/app/phantom.hpp"

#include <fmt/format.h>

#include <G4NistManager.hh>
#include <G4ReflectedSolid.hh>
#include <G4Region.hh>
#include <cmath>
#include <utility>

#include "geant4/offload/convert.hpp"

namespace shower::g4 {
namespace {

/// From the GDML file or NIST's list, or else made anew, as a CT's tissues must be.
G4Material* find_material(Material const& wanted) {
  for (G4Material* const material : *G4Material::GetMaterialTable()) {
    if (plain_name(material->GetName()) == wanted.name) return material;
  }
  G4NistManager& nist = *G4NistManager::Instance();
  if (G4Material* const material = nist.FindOrBuildMaterial(wanted.name)) return material;
  auto const grams = [&](Constituent const& part) {
    return part.atom_density * nist.GetAtomicMassAmu(part.z);
  };
  double total = 0;
  for (Constituent const& part : wanted.elements) total += grams(part);
  auto* const material = new G4Material(wanted.name, wanted.density * CLHEP::g / CLHEP::cm3,
                                        static_cast<int>(wanted.elements.size()));
  for (Constituent const& part : wanted.elements)
    material->AddElementByMassFraction(nist.FindOrBuildElement(part.z), grams(part) / total);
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

/// Gives each voxel the mean density of its bin, so that no face lies between those of one bin.
model::Detector with_binned_densities(model::Detector detector) {
  model::Phantom& phantom = *detector.phantom;
  if (phantom.voxels->densities.empty()) return detector;
  struct Bin {
    double sum = 0;
    double voxels = 0;
  };
  model::Voxels voxels = *phantom.voxels;
  std::map<std::pair<std::size_t, long>, Bin> bins;
  auto const bin_of = [&](std::size_t i) -> Bin& {
    double const density = phantom.density(i) / phantom.materials[voxels.labels[i]].density;
    return bins[{voxels.labels[i], std::lround(100 * std::log(density))}];
  };
  for (std::size_t i = 0; i < voxels.labels.size(); ++i) {
    Bin& bin = bin_of(i);
    bin = {bin.sum + phantom.density(i), bin.voxels + 1};
  }
  for (std::size_t i = 0; i < voxels.labels.size(); ++i) {
    Bin const& bin = bin_of(i);
    voxels.densities[i] = static_cast<float>(bin.sum / bin.voxels);
  }
  phantom.voxels = std::make_shared<model::Voxels>(std::move(voxels));
  return detector;
}

}  // namespace

Voxels::Voxels(model::Detector const& detector, std::vector<G4LogicalVolume*> const& boxes)
    : store_(with_binned_densities(detector)) {
  make_materials(*detector.phantom);
  for (G4LogicalVolume* const box : boxes) {
    handedness_.resize(std::max<std::size_t>(handedness_.size(), box->GetInstanceID() + 1));
    // Geant4 makes any reflection one in z, and a rotation.
    bool const is_reflected = dynamic_cast<G4ReflectedSolid const*>(box->GetSolid()) != nullptr;
    handedness_[box->GetInstanceID()] = is_reflected ? -1 : 1;
    announce_materials(*box);
  }
}

std::optional<Vec3d> Voxels::point_in(G4NavigationHistory const& path,
                                      G4ThreeVector const& point) const {
  for (auto level = static_cast<int>(path.GetDepth()); level >= 0; --level) {
    double const sign = handedness(*path.GetVolume(level)->GetLogicalVolume());
    if (sign == 0) continue;
    Vec3d const local = from_geant4(path.GetTransform(level).TransformPoint(point), CLHEP::cm);
    return Vec3d{local.x, local.y, sign * local.z};
  }
  return std::nullopt;
}

void Voxels::make_materials(model::Phantom const& phantom) {
  // A material comes before its copies at other densities.
  std::vector<G4Material*> bases;
  for (Material const& material : phantom.materials) bases.push_back(find_material(material));
  materials_.resize(bases.size());
  for (std::size_t i = 0; i < view_.grid.count(); ++i) {
    std::size_t const label = view_.labels[i];
    float const density = view_.densities == nullptr ? 1 : view_.densities[i];
    G4Material*& material = materials_[label][density];
    if (material != nullptr) continue;
    material = view_.densities == nullptr
                   ? bases[label]
                   : at_density(*bases[label], density * phantom.materials[label].density);
    labels_.resize(G4Material::GetNumberOfMaterials());
    labels_[material->GetIndex()] = label;
  }
}

/// Geant4 makes tables for the materials of a region's volumes, placed or not.
void Voxels::announce_materials(G4LogicalVolume& box) const {
  G4Region* region = box.GetRegion();
  if (!box.IsRootRegion()) {
    G4ProductionCuts* const cuts = region->GetProductionCuts();
    region = new G4Region(fmt::format("voxels {}", box.GetInstanceID()));
    region->SetProductionCuts(cuts);
    region->AddRootLogicalVolume(&box);
  }
  for (auto const& densities : materials_) {
    for (auto const& [density, material] : densities)
      region->AddRootLogicalVolume(new G4LogicalVolume(box.GetSolid(), material, box.GetName()));
  }
}

}  // namespace shower::g4
