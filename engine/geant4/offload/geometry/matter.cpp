#include "geant4/offload/geometry/matter.hpp"

#include <G4ProductionCuts.hh>
#include <G4Region.hh>

#include "geant4/offload/convert.hpp"

namespace shower::g4 {
namespace {

/// Geant4 builds no tables for a derived material. It scales those of the base by the density
/// (`G4LossTableBuilder`), so the stopping power has the base's density effect and thresholds.
G4Material const& tabulated(G4Material const& material) {
  return material.GetBaseMaterial() != nullptr ? *material.GetBaseMaterial() : material;
}

}  // namespace

Material material_of(G4Material const& material) {
  MaterialRecipe recipe;
  recipe.name = plain_name(material.GetName());
  recipe.density = material.GetDensity() / (CLHEP::g / CLHEP::cm3);
  for (std::size_t i = 0; i < material.GetNumberOfElements(); ++i) {
    G4Element const& element = *material.GetElement(static_cast<int>(i));
    for (Ingredient const& part :
         share_between_elements(element.GetZ(), element.GetA() / (CLHEP::g / CLHEP::mole),
                                material.GetFractionVector()[i])) {
      recipe.ingredients.push_back(part);
    }
  }
  Material made = make_material(recipe);
  G4IonisParamMat const& ionisation = *tabulated(material).GetIonisation();
  made.mean_excitation_energy = ionisation.GetMeanExcitationEnergy();
  made.density_effect = {.c = ionisation.GetCdensity(),
                         .x0 = ionisation.GetX0density(),
                         .x1 = ionisation.GetX1density(),
                         .a = ionisation.GetAdensity(),
                         .power = ionisation.GetMdensity(),
                         .delta0 = ionisation.GetD0density()};
  made.base_density_ratio = tabulated(material).GetDensity() / material.GetDensity();
  return made;
}

model::RangeCuts cuts_of(G4LogicalVolume const& logical) {
  G4Region const* const region = logical.GetRegion();
  if (region == nullptr || region->GetProductionCuts() == nullptr) return {};
  G4ProductionCuts const& cuts = *region->GetProductionCuts();
  return {cuts.GetProductionCut(idxG4GammaCut) / CLHEP::cm,
          cuts.GetProductionCut(idxG4ElectronCut) / CLHEP::cm};
}

}  // namespace shower::g4
