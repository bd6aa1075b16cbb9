#include "geant4/app/construction.hpp"

#include <G4GDMLReadStructure.hh>
#include <G4LogicalVolumeStore.hh>
#include <G4Material.hh>
#include <G4ProductionCuts.hh>
#include <G4ReflectionFactory.hh>
#include <G4Region.hh>
#include <G4RunManager.hh>
#include <G4TransportationManager.hh>
#include <G4VUserPhysicsList.hh>
#include <fstream>
#include <map>
#include <set>
#include <xercesc/util/PlatformUtils.hpp>

#include "backend/event_flow.hpp"
#include "core/error.hpp"
#include "geant4/app/field.hpp"
#include "geant4/app/split_regions.hpp"
#include "geant4/offload/convert.hpp"
#include "geant4/offload/temporary_folder.hpp"
#include "io/gdml/limits.hpp"
#include "io/text_file.hpp"

namespace shower::g4 {
namespace {

namespace fs = std::filesystem;

/// Returns the text.
std::string copy_unzipped(fs::path const& from, fs::path const& to) {
  std::string text = read_text_file(from, gdml::max_file_bytes);
  std::ofstream copy(to, std::ios::binary);
  if (!(copy << text << std::flush)) throw std::runtime_error("cannot write " + to.string());
  return text;
}

/// Geant4 reads no gzip, and looks for modules in the working directory. So it works in a likeness
/// of the file's folder, in which the file and those that it names are unzipped.
G4VPhysicalVolume* read_world(fs::path const& path) {
  TemporaryFolder const likeness;
  std::string const text = copy_unzipped(path, likeness.path() / path.filename());
  for (fs::path const& entry : fs::directory_iterator(path.parent_path())) {
    if (entry.filename() == path.filename()) continue;
    fs::path const plain = entry.stem();
    if (entry.extension() == ".gz" && !fs::exists(path.parent_path() / plain) &&
        text.find(plain.string()) != std::string::npos) {
      copy_unzipped(entry, likeness.path() / plain);
    } else {
      fs::create_symlink(entry, likeness.path() / entry.filename());
    }
  }
  fs::path const before = fs::current_path();
  fs::current_path(likeness.path());
  xercesc::XMLPlatformUtils::Initialize();
  G4GDMLReadStructure reader;
  reader.Read(path.filename().string(), /*validation=*/false, /*isModule=*/false);
  fs::current_path(before);
  return reader.GetWorldVolume("Default");
}

}  // namespace

G4VPhysicalVolume* Construction::Construct() {
  G4VPhysicalVolume* const world = read_world(input_.geometry);
  match_volumes(*world->GetLogicalVolume());
  if (detector_.phantom) add_voxels(*detector_.phantom);
  set_cuts();
  split_regions(*world->GetLogicalVolume());
  return world;
}

void Construction::add_voxels(model::Phantom const& phantom) {
  std::vector<G4LogicalVolume*> boxes = logical_;
  std::erase_if(boxes, [&](auto* logical) { return index_of(*logical) != phantom.volume; });
  if (boxes.size() != 1 || G4ReflectionFactory::Instance()->IsReflected(boxes.front())) {
    throw InputError("phantom.volume: Geant4 cannot fill a reflected volume with voxels");
  }
  if (rows_ != nullptr &&
      sensitive_volumes(detector_, input_.problem.deposits.value().volumes)[phantom.volume]) {
    throw InputError("deposits: shower-g4 cannot keep those of the phantom's volume");
  }
  voxels_.emplace(phantom, *boxes.front());
  for (G4LogicalVolume* const part : {&voxels_->grid(), &voxels_->voxel()}) {
    indices_.resize(std::max<std::size_t>(indices_.size(), part->GetInstanceID() + 1),
                    phantom.volume);
    logical_.push_back(part);
  }
}

void Construction::match_volumes(G4LogicalVolume& world) {
  std::map<std::pair<std::string, std::string>, std::size_t> by_names;
  for (std::size_t index = 0; model::Volume const& volume : detector_.volumes) {
    by_names[{volume.name, detector_.materials[volume.material].name}] = index++;
  }
  G4ReflectionFactory const& mirror = *G4ReflectionFactory::Instance();
  std::set<G4LogicalVolume const*> seen;
  logical_ = {&world};
  for (std::size_t next = 0; next < logical_.size(); ++next) {
    G4LogicalVolume* const logical = logical_[next];
    G4LogicalVolume const* const original = mirror.GetConstituentLV(logical);
    std::pair const names(plain_name((original != nullptr ? original : logical)->GetName()),
                          plain_name(logical->GetMaterial()->GetName()));
    auto const match = by_names.find(names);
    if (match == by_names.end()) {
      throw InputError("{}: Geant4 reads a volume '{}' of {}, and the engine does not",
                       input_.geometry.string(), names.first, names.second);
    }
    indices_.resize(std::max<std::size_t>(indices_.size(), logical->GetInstanceID() + 1));
    indices_[logical->GetInstanceID()] = match->second;
    for (std::size_t i = 0; i < logical->GetNoDaughters(); ++i) {
      G4LogicalVolume* const daughter = logical->GetDaughter(i)->GetLogicalVolume();
      if (seen.insert(daughter).second) logical_.push_back(daughter);
    }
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
  std::vector<Within> const within = field_extent(detector_, input_.problem);
  if (within.empty()) {
    return configure(*G4TransportationManager::GetTransportationManager()->GetFieldManager(),
                     field);
  }
  auto* const manager = new G4FieldManager;
  configure(*manager, field);
  for (G4LogicalVolume* const logical : logical_) {
    Within const extent = within[index_of(*logical)];
    if (extent == Within::some) {
      throw InputError(
          "field.volumes: '{}' is placed both in the field and outside it, which Geant4 cannot do",
          plain_name(logical->GetName()));
    }
    if (extent == Within::all) logical->AssignFieldManager(manager);
  }
}

void Construction::ConstructSDandField() {
  set_field();
  if (rows_ == nullptr) return;
  std::vector<bool> const sensitive =
      sensitive_volumes(detector_, input_.problem.deposits.value().volumes);
  G4VSensitiveDetector* const readout =
      make_readout(*rows_, [this](G4LogicalVolume const& logical) { return index_of(logical); });
  for (G4LogicalVolume* const logical : logical_) {
    if (sensitive[index_of(*logical)]) logical->SetSensitiveDetector(readout);
  }
}

}  // namespace shower::g4
