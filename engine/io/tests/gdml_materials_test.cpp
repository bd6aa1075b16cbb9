#include <algorithm>

#include "io/tests/gdml_fixture.hpp"

namespace shower {
namespace {

std::string region(std::string_view root, std::string_view cuts = "") {
  return fmt::format(R"(<auxiliary auxtype="Region" auxvalue="r">)"
                     R"(<auxiliary auxtype="volume" auxvalue="{}"/>{}</auxiliary>)",
                     root, cuts);
}

std::string cut(std::string_view kind, double millimetres) {
  return fmt::format(R"(<auxiliary auxtype="{}" auxvalue="{}" auxunit="mm"/>)", kind, millimetres);
}

TEST_F(Gdml, ReadsWaterWrittenInEachWay) {
  std::string const elements =
      R"(<element name="h" Z="1"><atom value="1"/></element>)"
      R"(<isotope name="a" Z="8" N="15"><atom value="15" unit="g/mole"/></isotope>)"
      R"(<isotope name="b" Z="8" N="19"><atom value="19"/></isotope>)"
      R"(<element name="o"><fraction ref="a" n="0.75"/><fraction ref="b" n="0.25"/></element>)"
      R"(<material name="gas"><D value="0.001"/><composite ref="o" n="2"/></material>)";
  double const molecules = 6.02214076e23 / 18;
  for (char const* const recipe :
       {R"(<D value="1"/><composite ref="h" n="2"/><composite ref="o" n="1"/>)",
        R"(<D value="1000" unit="kg/m3"/><fraction ref="h" n="1/9"/><fraction ref="o" n="8/9"/>)",
        R"(<Dref ref="rho"/><fraction ref="h" n="1/9"/><fraction ref="gas" n="8/9"/>)"}) {
    Material const water = material(
        fmt::format(R"({}<material name="m"><MEE value="78"/>{}</material>)", elements, recipe),
        R"(<quantity name="rho" value="1" unit="g/cm3"/>)");
    ASSERT_EQ(water.elements.size(), 2U) << recipe;
    EXPECT_NEAR(water.elements[0].atom_density / molecules, 2, 1e-6) << recipe;
    EXPECT_NEAR(water.elements[1].atom_density / molecules, 1, 1e-6) << recipe;
    EXPECT_DOUBLE_EQ(water.mean_excitation_energy, 78e-6);
  }
}

TEST_F(Gdml, GivesAMaterialOfOneZItsNaturalMolarMass) {
  std::string const heavy = replaced(File{}.materials, "207", "300");
  EXPECT_EQ(warning({}), "");
  EXPECT_TRUE(
      says(warning({.materials = heavy}), "natural molar mass of its Z, 207.2 and not 300"));
  EXPECT_NEAR(material(heavy).elements.at(0).atom_density * 207.2 / (11 * 6.02214076e23), 1, 1e-4);
}

TEST_F(Gdml, TakesTheFirstOfMaterialsThatDifferOnlyInTheirAddress) {
  File const file{.materials = replaced(File{}.materials, R"("m")", R"("m0x7f01")") +
                               R"(<material name="m0x7f02" Z="1"><atom value="1"/></material>)",
                  .volumes = volume("part", "", "s", "m0x7f02")};
  EXPECT_TRUE(says(warning(file), "'m0x7f02': as in Geant4, its name refers to the earlier 'm'"));
  EXPECT_EQ(read(file).materials.front().elements.at(0).z, 82);
}

TEST_F(Gdml, ReadsEveryThinMaterialAsAVacuum) {
  auto const atoms = [&](char const* density) {
    File const file{.materials = replaced(File{}.materials, R"(value="11")", density)};
    EXPECT_EQ(along_x(file), "world 9, part 2, world 49");
    return material(file.materials).elements.at(0).atom_density;
  };
  double const thinnest = atoms(R"(value="1e-25")");
  EXPECT_NEAR(thinnest / atoms(R"(value="1")"), 1e-25, 1e-37);
  EXPECT_EQ(atoms(R"(value="0")"), thinnest);
}

TEST_F(Gdml, ScalesFractionsOfAnySumAndWarnsEvenOfAnIngredient) {
  auto const alloy = [](double sum) {
    return fmt::format(R"(<material name="a"><D value="2"/><fraction ref="G4_Pb" n="{}"/>)"
                       R"(<fraction ref="G4_Fe" n="{}"/></material><material name="m">)"
                       R"(<D value="2"/><fraction ref="a" n="1"/></material>)",
                       sum / 4, 3 * sum / 4);
  };
  Material const whole = material(alloy(1));
  for (double const sum : {0.4, 1.01, 100.0}) {
    EXPECT_TRUE(says(warning({.materials = alloy(sum)}),
                     fmt::format("'a': the mass fractions add up to {:g}", sum)));
    Material const scaled = material(alloy(sum));
    for (int const i : {0, 1}) {
      EXPECT_DOUBLE_EQ(scaled.elements.at(i).atom_density, whole.elements.at(i).atom_density);
    }
  }
}

TEST_F(Gdml, WarnsOfWhatGeant4AcceptsButIsLikelyAMistake) {
  std::string const short_fractions =
      R"(<material name="m"><D value="2"/><fraction ref="G4_Pb" n="0.9"/></material>)";
  EXPECT_TRUE(says(warning({.materials = short_fractions}),
                   "a.gdml:4: <material> 'm': the mass fractions add up to 0.9"));
  EXPECT_EQ(material(short_fractions).elements.at(0).atom_density,
            material(replaced(short_fractions, "0.9", "1")).elements.at(0).atom_density);
  EXPECT_TRUE(says(warning({.materials = replaced(File{}.materials, R"(<D value="11"/>)", "")}),
                   "a.gdml:4: <material> 'm': it has no density"));
  EXPECT_TRUE(says(warning({.solids = R"(<box name="s" x="1" y="1" z="1" lUnit="cm"/>)"}),
                   "a.gdml:5: <box> 's': the unknown attribute 'lUnit' is ignored; did you mean "
                   "'lunit'?"));
}

TEST_F(Gdml, NamesTheLineAndCauseOfABadMaterial) {
  std::pair<char const*, char const*> const cases[] = {
      {R"(Z="0"><D value="0"/><atom value="0"/>)", "'m': Z is 0"},
      {R"(Z="101"><D value="1"/><atom value="258"/>)", "must be from 1 to 100"},
      {R"(><D value="1"/><fraction ref="G4_Xx" n="1"/>)", "'G4_Xx' is neither defined"},
      {R"(><D value="1"/><fraction ref="G4_Pb" n="0"/>)", "add up to 0"},
      {R"(><D value="1"/><composite ref="Xx" n="1"/>)", "no element 'Xx'"},
      {R"(><fraction ref="H" n="1"/><composite ref="O" n="1"/>)", "it mixes"}};
  for (auto const& [rest, cause] : cases) {
    std::string const message =
        error({.materials = fmt::format(R"(<material name="m" {}</material>)", rest)});
    EXPECT_TRUE(says(message, "a.gdml:4: "));
    EXPECT_TRUE(says(message, cause));
  }
}

TEST_F(Gdml, HandsARegionsCutsDownToItsDaughters) {
  model::Detector const detector =
      read({.volumes = volume("cell") + volume("calo0x12", physvol("cell")) +
                       volume("part", physvol("calo0x12") + physvol("cell")),
            .userinfo = R"(<auxiliary auxtype="Region" auxvalue="r">
                <auxiliary auxtype="volume" auxvalue="calo"/>
                <auxiliary auxtype="ecut" auxvalue="2" auxunit="mm"/></auxiliary>)"});
  auto const daughter = [&](model::Volume const& mother, int index) {
    return detector.volumes[mother.daughters.at(index).volume];
  };
  model::Volume const part = daughter(detector.volumes.back(), 0);
  EXPECT_EQ(daughter(daughter(part, 0), 0).cuts, (model::RangeCuts{0.07, 0.2}));
  EXPECT_EQ(daughter(part, 1).cuts, (model::RangeCuts{0.07, 0.07}));
}

TEST_F(Gdml, GivesARegionEveryVolumeOfItsName) {
  model::Detector const detector =
      read({.volumes = volume("calo0x1") + volume("calo0x2") +
                       volume("part", physvol("calo0x1") + physvol("calo0x2")),
            .userinfo = R"(<auxiliary auxtype="Region" auxvalue="r">
                <auxiliary auxtype="volume" auxvalue="calo"/>
                <auxiliary auxtype="ecut" auxvalue="2" auxunit="mm"/></auxiliary>)"});
  EXPECT_EQ(std::ranges::count(detector.volumes, model::RangeCuts{0.07, 0.2}, &model::Volume::cuts),
            2);
}

TEST_F(Gdml, TakesARegionsUnstatedCutFromTheWorldAndNotFromItsMother) {
  model::Detector const detector =
      read({.volumes = volume("cell") + volume("part", physvol("cell")),
            .userinfo = region("world", cut("gamcut", 3) + cut("ecut", 4)) +
                        region("part", cut("gamcut", 5) + cut("poscut", 9)) +
                        region("cell", cut("ecut", 0.7))});
  ASSERT_EQ(detector.volumes.size(), 3U);
  EXPECT_EQ(detector.volumes[0].cuts, (model::RangeCuts{0.3, 0.07}));
  EXPECT_EQ(detector.volumes[1].cuts, (model::RangeCuts{0.5, 0.4}));
  EXPECT_EQ(detector.volumes[2].cuts, (model::RangeCuts{0.3, 0.4}));
}

TEST_F(Gdml, NamesTheLineAndCauseOfABadRegion) {
  std::pair<std::string, char const*> const cases[] = {
      {region("part", cut("ecut", -1)), "a cut must not be negative"},
      {region("part", R"(<auxiliary auxtype="ecut" auxvalue="1"/>)"), "a cut needs its unit"},
      {region("part") + region("part"), "the volume 'part' is already in another region"}};
  for (auto const& [regions, cause] : cases) {
    EXPECT_TRUE(says(error({.userinfo = regions}), std::string("a.gdml:9: <auxiliary>: ") + cause));
  }
}

TEST_F(Gdml, WarnsOfAMisspeltCutAndOfAHiddenUnit) {
  EXPECT_TRUE(says(warning({.userinfo = R"(<auxiliary auxtype="Region" auxvalue="r">
                <auxiliary auxtype="eCut" auxvalue="2" auxunit="mm"/></auxiliary>)"}),
                   "it is ignored: a region takes"));
  EXPECT_TRUE(
      says(warning({.defines = R"(<constant name="m" value="2"/>)"}), "in place of the unit"));
  EXPECT_EQ(warning({.defines = R"(<constant name="m" value="1000"/>)"}), "");
}

}  // namespace
}  // namespace shower
