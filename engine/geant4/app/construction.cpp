#include "geant4/app/construction.hpp"

#include <G4Material.hh>
#include <G4ProductionCuts.hh>
#include <G4Region.hh>
#include <G4RunManager.hh>
#include <G4TransportationManager.hh>
#include <G4VUserPhysicsList.hh>
#include <map>

#include "geant4/app/field.hpp"
#include "geant4/app/matched_volumes.hpp"
#include "geant4/app/split_regions.hpp"
#include "transport/volume_names.hpp"

namespace shower::g4 {

G4VPhysicalVolume* Construction::Construct() {
  index_volumes();
  set_cuts();
  split_regions(*world_.GetLogicalVolume());
  return &world_;
}

Voxels const& Construction::add_voxels() {
  std::vector<G4LogicalVolume*> boxes = logical_;
  std::erase_if(boxes, [&](auto* each) { return index_of(*each) != detector_.phantom->volume; });
  return voxels_.emplace(detector_, std::move(boxes));
}

void Construction::index_volumes() {
  std::vector<bool> const field_roots =
      select_volumes(detector_, input_.problem.field_volumes, "field.volumes");
  for (auto const& [logical, index, in_field] :
       match_volumes(*world_.GetLogicalVolume(), detector_, field_roots)) {
    indices_.resize(std::max<std::size_t>(indices_.size(), logical->GetInstanceID() + 1));
    indices_[logical->GetInstanceID()] = index;
    logical_.push_back(logical);
    if (in_field && !field_roots.back()) in_field_.push_back(logical);
  }
}

void Construction::set_cuts() const {
  auto const cuts_of = [&](G4LogicalVolume const& logical) {
    std::optional<double> const cut = input_.problem.physics.range_cut;
    return cut ? model::RangeCuts{*cut, *cut} : detector_.volumes[index_of(logical)].cuts;
  };
  auto const apply = [](model::RangeCuts cuts, G4ProductionCuts& to) {
    to.SetProductionCut(cuts.electron * CLHEP::cm);
    to.SetProductionCut(cuts.photon * CLHEP::cm, idxG4GammaCut);
  };
  // A region for each pair of cuts. Its roots are the volumes whose mothers have other cuts.
  std::map<std::pair<double, double>, G4Region*> regions;
  for (G4LogicalVolume const* const mother : logical_) {
    for (std::size_t i = 0; i < mother->GetNoDaughters(); ++i) {
      G4LogicalVolume& daughter = *mother->GetDaughter(i)->GetLogicalVolume();
      model::RangeCuts const cuts = cuts_of(daughter);
      if (cuts == cuts_of(*mother) || daughter.IsRootRegion()) continue;
      G4Region*& region = regions[{cuts.photon, cuts.electron}];
      if (region == nullptr) {
        region = new G4Region(fmt::format("cuts {} and {}", cuts.photon, cuts.electron));
        region->SetProductionCuts(new G4ProductionCuts);
        apply(cuts, *region->GetProductionCuts());
      }
      region->AddRootLogicalVolume(&daughter);
    }
  }
}

void Construction::set_field() const {
  G4MagneticField* const field = make_field(input_.problem);
  if (field == nullptr) return;
  if (in_field_.empty()) {
    return configure(*G4TransportationManager::GetTransportationManager()->GetFieldManager(),
                     field);
  }
  auto* const manager = new G4FieldManager;
  configure(*manager, field);
  for (G4LogicalVolume* const logical : in_field_) logical->AssignFieldManager(manager);
}

void Construction::ConstructSDandField() {
  set_field();
  if (kept_ == nullptr) return;
  auto* const readout = new EventReadout(*kept_, *this);
  for (G4LogicalVolume* const logical : logical_) {
    if (!kept_->sensitive.empty() && kept_->sensitive[index_of(*logical)])
      logical->SetSensitiveDetector(readout);
  }
}

}  // namespace shower::g4
