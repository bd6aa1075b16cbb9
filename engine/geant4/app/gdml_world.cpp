#include "geant4/app/gdml_world.hpp"

#include <G4GDMLReadStructure.hh>
#include <G4LogicalVolumeStore.hh>
#include <G4Material.hh>
#include <G4PVPlacement.hh>
#include <G4Polyhedron.hh>
#include <G4SolidStore.hh>
#include <cerrno>
#include <cstdlib>
#include <memory>
#include <system_error>
#include <xercesc/util/PlatformUtils.hpp>

#include "core/error.hpp"
#include "geant4/app/actions.hpp"
#include "geant4/offload/convert.hpp"
#include "io/gdml/loose_names.hpp"
#include "io/gdml/solids/mesh_repair.hpp"
#include "io/gdml/text/geant4_copy.hpp"

namespace shower::g4 {
namespace {

/// Geant4 reads GDML only from files.
class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::string name = std::filesystem::temp_directory_path() / "showerbench-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot make " + name);
    }
    path_ = name;
  }
  TemporaryFolder(TemporaryFolder const&) = delete;
  TemporaryFolder& operator=(TemporaryFolder const&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] std::filesystem::path const& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Geant4 would cut every name at its first `0x`, and take the first volume that then fits.
G4LogicalVolume* find_world_volume(std::string const& name) {
  G4LogicalVolumeStore const& store = *G4LogicalVolumeStore::GetInstance();
  if (auto* const exact = store.GetVolume(name, false)) return exact;
  for (G4LogicalVolume* const logical : store) {
    if (gdml::geant4_stem(logical->GetName()) == gdml::geant4_stem(name)) return logical;
  }
  throw std::runtime_error("Geant4 finds no world volume");
}

/// Converters write 0 for no temperature or pressure, which makes a gas's density effect infinite.
void mend_conditions(G4Material& material) {
  double const kelvin = material.GetTemperature();
  double const pressure = material.GetPressure();
  if (kelvin > 0 && pressure > 0) return;
  auto* const usual = new G4Material(
      material.GetName() + " in usual conditions", material.GetDensity(), 1, material.GetState(),
      kelvin > 0 ? kelvin : NTP_Temperature, pressure > 0 ? pressure : CLHEP::STP_Pressure);
  usual->AddMaterial(&material, 1);
  G4IonisParamMat& ionisation = *material.GetIonisation();
  usual->GetIonisation()->SetMeanExcitationEnergy(ionisation.GetMeanExcitationEnergy());
  ionisation.SetDensityEffectParameters(usual);
}

/// Near enough for a dose cell's mass and for overlaps.
void give_facets(model::Solid& solid) {
  G4VSolid const* const original = G4SolidStore::GetInstance()->GetSolid(solid.name, false);
  G4Polyhedron::SetNumberOfRotationSteps(180);
  std::unique_ptr<G4Polyhedron> const drawn(original ? original->CreatePolyhedron() : nullptr);
  if (!drawn || drawn->GetNoFacets() < 4) return;
  model::Mesh mesh;
  for (int facet = 1; facet <= drawn->GetNoFacets(); ++facet) {
    int count = 0;
    G4Point3D nodes[4];
    drawn->GetFacet(facet, count, nodes);
    auto const corner = [&](int i) { return from_geant4(nodes[i], CLHEP::cm); };
    for (int i = 2; i < count; ++i) mesh.triangles.push_back({corner(0), corner(i - 1), corner(i)});
  }
  solid.shape = std::move(mesh);
}

void warn_of_parts(model::Solid const& solid) {
  auto const* const mesh = std::get_if<model::Mesh>(&solid.shape);
  if (mesh == nullptr || gdml::is_one_closed_surface(*mesh)) return;
  fmt::print(stderr,
             "warning: the mesh '{}' has several parts. Where they touch, Geant4 misses some of "
             "its matter; a union of the parts has no such fault\n",
             solid.name);
}

}  // namespace

G4VPhysicalVolume& read_world(Input const& input, model::Detector& detector) {
  TemporaryFolder const folder;
  std::filesystem::path const copy =
      gdml::copy_for_geant4(input.geometry, input.gdml, folder.path());
  [[maybe_unused]] auto const* const handler = new ThrowingHandler;  // It registers itself.
  try {
    xercesc::XMLPlatformUtils::Initialize();
    G4GDMLReadStructure reader;
    reader.Read(copy.string(), /*validation=*/false, /*isModule=*/false, /*strip=*/false);
    for (G4Material* const material : G4MaterialTable(*G4Material::GetMaterialTable())) {
      material->SetName(gdml::restored_name(material->GetName()));
      mend_conditions(*material);
    }
    for (model::Solid& solid : detector.solids) {
      if (input.options.geant4 == Geant4Part::all) warn_of_parts(solid);
      if (solid.stands_in) give_facets(solid);
    }
    G4LogicalVolume* const world = find_world_volume(reader.GetSetup("Default"));
    return *new G4PVPlacement(nullptr, {}, world, world->GetName(), nullptr, false, 0);
  } catch (std::runtime_error const& error) {
    throw InputError("{}: {}", input.geometry.string(), error.what());
  }
}

}  // namespace shower::g4
