#include <algorithm>

#include "io/tests/gdml_fixture.hpp"

namespace shower {
namespace {

std::string const small_box = R"(<box name="t" x="2" y="2" z="2"/>)";
std::string const disc = R"(<tube name="s" rmin="10" rmax="40" z="20" deltaphi="2*pi"/>)";

/// `part` has the solid `s` and this content, which may place `cell`, a cube of 2 mm.
File filled(std::string_view content, std::string const& solid = File{}.solids,
            std::string const& other_volumes = "") {
  return {.solids = solid + small_box,
          .volumes = volume("cell", "", "t") + other_volumes + volume("part", content)};
}

std::string division(std::string_view attributes) {
  return fmt::format(R"(<divisionvol {}><volumeref ref="cell"/></divisionvol>)", attributes);
}

std::string paramvol(std::string_view parameters) {
  return fmt::format(R"(<paramvol ncopies="9"><volumeref ref="cell"/><parameterised_position_size>)"
                     "{}</parameterised_position_size></paramvol>",
                     parameters);
}

TEST_F(Gdml, TurnsPlacementsAndOperandsOppositeWays) {
  // A half disc at +y.
  std::string const half = R"(<tube name="h" rmax="30" z="10" deltaphi="pi"/>)";
  for (char const* const turn : {R"(<rotation z="pi/2"/>)", R"(<rotation z="90" unit="deg"/>)"}) {
    EXPECT_EQ(along_x({.solids = half, .volumes = volume("part", "", "h"), .placement = turn}),
              "world 10, part 3, world 47");
    EXPECT_EQ(along_x({.solids = half + boolean("intersection", "s", "hall", "h", turn)}),
              "world 7, part 3, world 50");
  }
}

TEST_F(Gdml, MirrorsAVolumeWithItsDaughters) {
  File file{.solids = File{}.solids + R"(<box name="t" x="10" y="10" z="10"/>)",
            .volumes =
                volume("core", "", "t") + volume("part", physvol("core", R"(<position z="20"/>)"))};
  EXPECT_EQ(path(read(file), {0, 0, 0}, {0, 0, 1}), "part 1.5, core 1, part 0.5, world 47");
  file.placement = R"(<scale z="-1"/>)";
  EXPECT_EQ(path(read(file), {0, 0, 0}, {0, 0, -1}), "part 1.5, core 1, part 0.5, world 47");
}

TEST_F(Gdml, MirrorsInAnyAxesAndKeepsTheMaterialAndTag) {
  std::string const tagged = volume("core", R"(<auxiliary auxtype="SensDet"/>)", "t", "G4_Si");
  File file = filled(physvol("core", R"(<position x="3" y="4" z="12"/>)"), File{}.solids, tagged);
  for (int mirrors = 0; mirrors < 8; ++mirrors) {
    auto const sign = [&](int bit) { return mirrors & bit ? -1.0 : 1.0; };
    file.placement = fmt::format(R"(<scale x="{}" y="{}" z="{}"/>)", sign(1), sign(2), sign(4));
    model::Detector const detector = read(file);
    EXPECT_EQ(path(detector, {0.3 * sign(1), 0.4 * sign(2), 0}, {0, 0, sign(4)}),
              "part 1.1, core 0.2, part 1.7, world 47");
    EXPECT_TRUE(detector.volumes.front().sensitive);
    EXPECT_EQ(detector.materials[detector.volumes.front().material].name, "G4_Si");
  }
}

TEST_F(Gdml, KeepsVolumesApartThatDifferOnlyInTheirAddress) {
  model::Detector const detector = read(
      {.volumes = volume("A::B0x1111", "", "s", "G4_Pb") + volume("A::B0x2222", "", "s", "G4_AIR") +
                  volume("part", physvol("A::B0x1111") + physvol("A::B0x2222"))});
  ASSERT_EQ(detector.volumes.size(), 4U);
  EXPECT_EQ(detector.volumes[0].name, "A::B");
  EXPECT_EQ(detector.volumes[1].name, "A::B");
  EXPECT_EQ(detector.materials[detector.volumes[0].material].name, "G4_Pb");
  EXPECT_EQ(detector.materials[detector.volumes[1].material].name, "G4_AIR");
}

TEST_F(Gdml, TakesTheFirstOfTwoDefinitions) {
  EXPECT_EQ(along_x({.solids = File{}.solids + R"(<box name="s" x="90" y="90" z="90"/>)"}),
            "world 9, part 2, world 49");
}

TEST_F(Gdml, TakesTheFirstOfTwoVolumesOfOneName) {
  EXPECT_EQ(along_x({.volumes = volume("part") + volume("part", "", "hall")}),
            "world 9, part 2, world 49");
}

TEST_F(Gdml, FindsTheWorldWithOrWithoutItsAddress) {
  std::string const text = replaced(File{}.text(), R"(name="world")", R"(name="world0x7f")");
  EXPECT_EQ(read_text(text).volumes.back().name, "world");
}

TEST_F(Gdml, PlacesNestedAssembliesWithTheirPosesCombined) {
  std::string const assemblies =
      assembly("pair",
               physvol("cell", R"(<position y="3"/>)") + physvol("cell", R"(<position y="6"/>)")) +
      assembly("turned", physvol("pair", R"(<position x="1"/><rotation z="pi/2"/>)"));
  File file = filled(physvol("turned"), File{}.solids, assemblies);
  EXPECT_EQ(along_x(file), "world 9, part 1.3, cell 0.2, part 0.1, cell 0.2, part 0.2, world 49");
  EXPECT_EQ(read(file).volumes.size(), 3U);
  file = filled(physvol("turned", R"(<scale x="-1"/>)"), File{}.solids, assemblies);
  EXPECT_EQ(along_x(file), "world 9, part 0.2, cell 0.2, part 0.1, cell 0.2, part 1.3, world 49");
}

TEST_F(Gdml, GivesEachImprintOfAnAssemblyItsOwnCopyNumbers) {
  std::string const pair =
      assembly("pair", physvol("cell") + physvol("cell", R"(<position x="5"/>)"));
  EXPECT_EQ(daughters(read(filled(physvol("pair") + physvol("pair", R"(<position y="5"/>)"),
                                  File{}.solids, pair))),
            "1 at 0 0 0, 2 at 0.5 0 0, 3 at 0 0.5 0, 4 at 0.5 0.5 0");
}

TEST_F(Gdml, ReplicatesABoxAlongEachAxis) {
  EXPECT_EQ(daughters(read(filled(replica("x", 2, "10")))), "0 at -0.5 0 0, 1 at 0.5 0 0");
  EXPECT_EQ(daughters(read(filled(replica("y", 2, "20")))), "0 at 0 -1 0, 1 at 0 1 0");
  EXPECT_EQ(path(read(filled(replica("z", 3, "20"))), {0.9, 1.9, -10}, {0, 0, 1}),
            "world 7, cell 2, cell 2, cell 2, world 47");
}

TEST_F(Gdml, ReplicatesATubeInRingsAndSectors) {
  EXPECT_EQ(along_x(filled(replica("rho", 2, "15", "10"), disc)),
            "world 6, cell 1.5, cell 1.5, world 2, cell 1.5, cell 1.5, world 46");
  // At y = 2.4 cm the tube is 6.4 cm wide, and the sectors meet at 45 and 135 degrees.
  EXPECT_EQ(along_x(filled(replica("phi", 4, "pi/2", "pi/4"), disc), 2.4),
            "world 6.8, cell 0.8, cell 4.8, cell 0.8, world 46.8");
}

TEST_F(Gdml, CutsAReplicaToAMotherOfAnyShape) {
  EXPECT_EQ(along_x(filled(replica("x", 4, "25"), R"(<orb name="s" r="50"/>)"), 4),
            "world 7, cell 0.5, cell 2.5, cell 2.5, cell 0.5, world 47");
}

TEST_F(Gdml, CountsSlicesInZFromTheSameEndInAMirroredMother) {
  File file = filled(replica("z", 2, "30"));
  EXPECT_EQ(daughters(read(file)), "0 at 0 0 -1.5, 1 at 0 0 1.5");
  file.placement = R"(<scale z="-1"/>)";
  EXPECT_EQ(daughters(read(file)), "1 at 0 0 -1.5, 0 at 0 0 1.5");
}

TEST_F(Gdml, DividesABoxByNumberWidthOrBoth) {
  std::pair<char const*, char const*> const cases[] = {
      {R"(number="2")", "cell 1, cell 1"},
      {R"(number="2" offset="4")", "part 0.4, cell 0.8, cell 0.8"},
      {R"(width="0.8" unit="cm")", "cell 0.8, cell 0.8, part 0.4"},
      {R"(number="2" width="5" offset="1")", "part 0.1, cell 0.5, cell 0.5, part 0.9"}};
  for (auto const& [rule, inside] : cases) {
    EXPECT_EQ(along_x(filled(division(fmt::format(R"(axis="kXAxis" {})", rule)))),
              fmt::format("world 9, {}, world 49", inside));
  }
}

TEST_F(Gdml, DividesEachKindOfSolid) {
  struct Case {
    std::string solid;
    char const* rule;
    double y;
    double z;
    char const* path;
  };
  std::string const planes = R"(<zplane z="-10" rmax="10"/><zplane z="0" rmax="20"/>)"
                             R"(<zplane z="10" rmax="40"/>)";
  std::string const polycone = R"(<polycone name="s" deltaphi="7">)" + planes + "</polycone>";
  std::string const square =
      R"(<polyhedra name="s" numsides="4" startphi="pi/4" deltaphi="2*pi">)" + planes +
      "</polyhedra>";
  std::string const trd = R"(<trd name="s" x1="20" x2="60" y1="9" y2="9" z="20"/>)";
  Case const cases[] = {
      {trd, R"(axis="kZAxis" number="4")", 0, 0.25, "world 7.75, cell 4.5, world 47.75"},
      {R"(<para name="s" x="20" y="20" z="20" alpha="pi/4"/>)", R"(axis="kXAxis" number="2")", 0.5,
       0, "world 9.5, cell 1, cell 1, world 48.5"},
      {disc, R"(axis="kRho" number="2")", 0, 0,
       "world 6, cell 1.5, cell 1.5, world 2, cell 1.5, cell 1.5, world 46"},
      {disc, R"(axis="kPhi" width="90" unit="deg")", 2.4, 0,
       "world 6.8, cell 3.2, cell 3.2, world 46.8"},
      {R"(<cone name="s" rmax1="10" rmax2="50" z="20" deltaphi="7"/>)",
       R"(axis="kZAxis" number="2")", 0, 0.5, "world 6, cell 8, world 46"},
      {polycone, R"(axis="kZAxis" number="2")", 0, 0.5, "world 7, cell 6, world 47"},
      {polycone, R"(axis="kRho" number="2")", 0, 0.5,
       "world 7, cell 1.5, cell 3, cell 1.5, world 47"},
      {square, R"(axis="kPhi" number="4")", 1, 0.5, "world 7, cell 2, cell 2, cell 2, world 47"}};
  for (auto const& [solid, rule, y, z, expected] : cases) {
    EXPECT_EQ(along_x(filled(division(rule), solid), y, z), expected) << solid << rule;
  }
}

TEST_F(Gdml, GivesEachParameterisedCopyItsPlaceAndSize) {
  File file = filled(paramvol(R"(<loop for="i" from="1" to="2" step="1"><parameters number="7">)"
                              R"(<position x="10*i-15"/><box_dimensions x="2*i" y="1" z="1"/>)"
                              "</parameters></loop>"));
  file.defines = R"(<variable name="i" value="0"/>)";
  EXPECT_EQ(daughters(read(file)), "0 at -0.5 0 0, 1 at 0.5 0 0");
  EXPECT_EQ(along_x(file), "world 9, part 0.4, cell 0.2, part 0.7, cell 0.4, part 0.3, world 49");
}

TEST_F(Gdml, ReadsEachKindOfParameterisedDimensions) {
  std::string const planes = R"(<zplane z="-1" rmax="5"/><zplane z="1" rmax="5"/>)";
  // Each is 1 cm wide in x.
  for (std::string const& dimensions : std::initializer_list<std::string>{
           R"(<box_dimensions x="1" y="1" z="1" lunit="cm"/>)",
           R"(<trd_dimensions x1="8" x2="12" y1="2" y2="2" z="2"/>)",
           R"(<trap_dimensions z="2" y1="2" x1="8" x2="8" y2="2" x3="12" x4="12"/>)",
           R"(<para_dimensions x="10" y="2" z="2" alpha="0.3"/>)",
           R"(<tube_dimensions OutR="5" hz="2" DeltaPhi="7"/>)",
           R"(<cone_dimensions rmax1="4" rmax2="6" z="2" deltaphi="7"/>)",
           R"(<sphere_dimensions rmax="5" deltaphi="7" deltatheta="pi"/>)",
           R"(<orb_dimensions r="5"/>)", R"(<hype_dimensions rmax="5" outst="0.2" z="2"/>)",
           R"(<ellipsoid_dimensions dx="5" dy="2" dz="2"/>)",
           R"(<ellipsoid_dimensions ax="5" by="2" cz="2"/>)",
           R"(<polycone_dimensions numRZ="2" openPhi="7">)" + planes + "</polycone_dimensions>",
           R"(<polyhedra_dimensions numSide="6" openPhi="2*pi">)" + planes +
               "</polyhedra_dimensions>"}) {
    EXPECT_EQ(along_x(filled(paramvol("<parameters>" + dimensions + "</parameters>")), 1e-9),
              "world 9, part 0.5, cell 1, part 0.5, world 49")
        << dimensions;
  }
}

TEST_F(Gdml, NamesTheLineAndCauseOfABadRepetition) {
  std::pair<std::string, char const*> const cases[] = {
      {replica("x", 0, "1"), "<replicavol> in 'part': number must be 1 or more"},
      {replica("x", 2, "-1"), "<replicate_along_axis> in 'part': the width must be above 0"},
      {replica("w", 2, "1"), "<direction> in 'part': exactly one of x, y, z, rho, phi must be 1"},
      {replica("phi", 7, "1"), "<replicavol> in 'part': the slices add up to more than a full"},
      {division(R"(axis="x" number="2")"), R"(<divisionvol> in 'part': axis="x" is not one of)"},
      {division(R"(axis="kXAxis")"), "<divisionvol> in 'part': it needs a number or a width"},
      {division(R"(axis="kXAxis" number="3" width="7")"), "<divisionvol> in 'part': only 2 slices"},
      {division(R"(axis="kXAxis" number="3" offset="20")"), "<divisionvol> in 'part': the offset"},
      {division(R"(axis="kRho" number="2")"), "<divisionvol> in 'part': the solid 's' cannot be"},
      {paramvol(""), "<paramvol> in 'part': it needs <parameters>"},
      {paramvol("<parameters><tet_dimensions/></parameters>"),
       "<tet_dimensions> in 'part': this version does not support"}};
  for (auto const& [content, cause] : cases) {
    EXPECT_TRUE(says(error(filled(content)), std::string("a.gdml:6: ") + cause));
  }
}

TEST_F(Gdml, RefusesAVolumeThatContainsItselfInAnyWay) {
  for (std::string const& content :
       {physvol("cell"), replica("x", 2, "1"), division(R"(axis="kXAxis" number="2")"),
        paramvol("<parameters/>")}) {
    EXPECT_TRUE(says(error({.volumes = volume("cell", content) + volume("part", physvol("cell"))}),
                     "a.gdml:6: <volumeref> in 'cell': the volume 'cell' contains itself"));
  }
  EXPECT_TRUE(says(error({.volumes = assembly("part", physvol("part"))}),
                   "the assembly 'part' contains itself"));
  EXPECT_TRUE(says(error({.volumes = volume("a", physvol("part")) + volume("part", physvol("a"))}),
                   "<volumeref> in 'a': no volume 'part' is defined before this line"));
}

TEST_F(Gdml, NamesTheLineAndCauseOfABadStructure) {
  std::pair<std::string, char const*> const cases[] = {
      {volume("part", physvol("part")), "<volumeref> in 'part': the volume 'part' contains itself"},
      {volume("part", physvol("world")), "<volumeref> in 'part': no volume 'world' is defined"},
      {volume("part", "", "S"), "<solidref> in 'part': no solid 'S' is defined"},
      {volume("part", "", "s", "G4_PB"), "<materialref> in 'part': 'G4_PB' is neither defined"},
      {R"(<volume name="part"/>)", "<volume> 'part': it needs a <solidref>"}};
  for (auto const& [volumes, cause] : cases) {
    EXPECT_TRUE(says(error({.volumes = volumes}), std::string("a.gdml:6: ") + cause));
  }
  EXPECT_TRUE(says(error({.placement = R"(<scale x="-2"/>)"}),
                   "a.gdml:8: <scale> in 'world': a placement can mirror but not stretch"));
  EXPECT_TRUE(says(error({.placement = R"(<rotationref ref="r"/>)"}),
                   "a.gdml:8: <rotationref> in 'world': no rotation 'r' is defined"));
}

}  // namespace
}  // namespace shower
