// The program's fields, whatever their class.

#include <G4ChordFinder.hh>
#include <G4ClassicalRK4.hh>
#include <G4EqMagElectricField.hh>
#include <G4FieldManager.hh>
#include <G4MagIntegratorDriver.hh>
#include <G4UniformElectricField.hh>
#include <G4UniformMagField.hh>
#include <filesystem>
#include <fstream>

#include "geant4/tests/program.hpp"

namespace showerbench {
namespace {

/// The beam crosses a magnet, and then a screen that scores where it has been bent to.
class Fields : public Program {
 protected:
  using Formula = std::function<G4ThreeVector(G4ThreeVector const&)>;

  struct OwnField final : G4MagneticField {
    explicit OwnField(Formula of) : formula(std::move(of)) {}
    void GetFieldValue(double const point[4], double* value) const override {
      G4ThreeVector const field = formula({point[0], point[1], point[2]});
      for (int axis = 0; axis < 3; ++axis) value[axis] = field[axis];
    }

    Formula formula;
  };

  Fields() {
    make_sensitive(add_slab("screen", "G4_Galactic", 1 * mm, 40 * cm), [&](G4Step const& step) {
      if (step.GetTrack()->GetTrackID() != 1 || !step.IsFirstStepInVolume()) return;
      score("x", step.GetPreStepPoint()->GetPosition().x() - start.x());
      score("energy", step.GetPreStepPoint()->GetKineticEnergy());
    });
    start = {2 * cm, 1 * cm, -50 * cm};
  }

  void set_field(G4MagneticField* field) const {
    magnet->SetFieldManager(new G4FieldManager(field), true);
  }

  G4LogicalVolume* magnet = add_slab("magnet", "G4_Galactic", 20 * cm, 0);
};

TEST_F(Fields, AUniformOne) {
  set_field(new G4UniformMagField(G4ThreeVector(0, 0.3 * tesla, 0)));
  expect_same_scores(3);
  EXPECT_THAT(
      tables,
      HasSubstr("3 volumes  the list basic, Rayleigh scattering; a uniform field of 0.3 T"));
}

TEST_F(Fields, TwoOfTheProgramsOwnClass) {
  set_field(new OwnField([](auto&) { return G4ThreeVector(0, 0.3 * tesla, 0); }));
  add_slab("second", "G4_Galactic", 10 * cm, 20 * cm)
      ->SetFieldManager(
          new G4FieldManager(new OwnField([](auto&) { return G4ThreeVector(0, -0.2 * tesla, 0); })),
          true);
  expect_same_scores(3);
  EXPECT_THAT(tables, HasSubstr("a uniform field of 0.3 T"));
  EXPECT_THAT(tables, HasSubstr("a uniform field of 0.2 T"));
}

TEST_F(Fields, OneThatVariesIsMapped) {
  set_field(new OwnField([](G4ThreeVector const& at) {
    return G4ThreeVector(at.y(), at.x(), 0) * (5 * tesla / m) * std::cos(at.z() / (8 * cm));
  }));
  expect_same_scores(3);
  EXPECT_THAT(tables, HasSubstr("3 volumes  the list basic, Rayleigh scattering; a field map"));
}

TEST_F(Fields, OneThatEndsWithinAVolumeStaysWithGeant4) {
  set_field(new OwnField([](G4ThreeVector const& at) {
    return G4ThreeVector(0, at.mag() < 9 * cm ? 0.3 * tesla : 0, 0);
  }));
  expect_same_scores(3);
  EXPECT_THAT(tables, HasSubstr("magnet: a field that no map follows"));
}

TEST_F(Fields, OneThatTheSamplesMissIsFoundByTheTracks) {
  set_field(new OwnField([&](G4ThreeVector const& at) {
    return G4ThreeVector(0, (at - start).perp() < 1 * mm ? 0.003 * tesla : 0, 0);
  }));
  expect_same_scores(3);
  EXPECT_THAT(tables, HasSubstr("Geant4 takes over the volume magnet"));
}

TEST_F(Fields, AStaleMapLoses) {
  options.field_map = std::filesystem::path(testing::TempDir()) / "stale-map.txt";
  std::ofstream file(options.field_map);
  file << "# x[cm] y[cm] z[cm] Bx[T] By[T] Bz[T]\n";
  for (int corner = 0; corner < 8; ++corner) {
    for (int const bit : {4, 2, 1}) file << ((corner & bit) != 0 ? "50 " : "-50 ");
    file << "0 1 0\n";
  }
  file.close();
  double strength = 1 * tesla;
  set_field(new OwnField([&](auto&) { return G4ThreeVector(0, strength, 0); }));
  energy = 1 * GeV;
  expect_same_scores(3);
  EXPECT_THAT(tables, HasSubstr("a field map of 2 x 2 x 2 nodes"));
  strength = 0.5 * tesla;
  expect_same_scores(3);
  EXPECT_THAT(tables, HasSubstr("stale-map.txt is not used"));
  std::filesystem::remove(options.field_map);
}

TEST_F(Fields, AnElectricOneStaysWithGeant4) {
  auto* const field = new G4UniformElectricField(G4ThreeVector(-1, 0, -2) * (megavolt / cm));
  auto* const stepper = new G4ClassicalRK4(new G4EqMagElectricField(field), 8);
  magnet->SetFieldManager(
      new G4FieldManager(field, new G4ChordFinder(new G4MagInt_Driver(1 * um, stepper, 8))), true);
  expect_same_scores(3);
  EXPECT_THAT(tables, HasSubstr("magnet: a field that is not purely magnetic"));
}

}  // namespace
}  // namespace showerbench
