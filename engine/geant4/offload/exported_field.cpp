#include "geant4/offload/exported_field.hpp"

#include <G4FieldManager.hh>
#include <G4Region.hh>
#include <G4TransportationManager.hh>
#include <G4UniformMagField.hh>
#include <algorithm>

#include "core/error.hpp"
#include "geant4/offload/convert.hpp"

namespace shower::g4 {
namespace {

G4Field const* field_in(G4LogicalVolume const& logical) {
  G4FieldManager const* manager = logical.GetFieldManager();
  if (manager == nullptr) manager = logical.GetRegion()->GetFieldManager();
  if (manager == nullptr) {
    manager = G4TransportationManager::GetTransportationManager()->GetFieldManager();
  }
  return manager == nullptr ? nullptr : manager->GetDetectorField();
}

}  // namespace

std::vector<Within> export_field(ExportedDetector const& exported, Problem& problem) {
  std::vector<Within> within;
  std::optional<G4ThreeVector> common;
  for (G4LogicalVolume const* const logical : exported.logical) {
    G4Field const* const field = field_in(*logical);
    within.push_back(field == nullptr ? Within::none : Within::all);
    if (field == nullptr) continue;
    auto const refuse = [&](std::string_view cause) {
      throw InputError("the engine cannot take the field in the volume '{}': {}",
                       plain_name(logical->GetName()), cause);
    };
    if (field->DoesFieldChangeEnergy()) refuse("it is not purely magnetic");
    if (problem.field_map) continue;
    auto const* const uniform = dynamic_cast<G4UniformMagField const*>(field);
    if (uniform == nullptr || (common && *common != uniform->GetConstantFieldValue())) {
      refuse("without OffloadOptions::field_map, the fields must be one G4UniformMagField");
    }
    common = uniform->GetConstantFieldValue();
  }
  problem.field = from_geant4(common.value_or(G4ThreeVector()), CLHEP::tesla);
  auto const without = static_cast<std::size_t>(std::ranges::count(within, Within::none));
  if (without == within.size() && problem.field_map) {
    throw InputError("OffloadOptions::field_map is given, and Geant4 has no field");
  }
  if (without == 0 || without == within.size()) within.clear();
  return within;
}

}  // namespace shower::g4
