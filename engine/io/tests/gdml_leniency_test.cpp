// What Geant4's reader takes, though the schema or good sense would not.

#include <algorithm>

#include "core/names.hpp"
#include "io/files/text_file.hpp"
#include "io/gdml/text/geant4_copy.hpp"
#include "io/tests/gdml_fixture.hpp"

namespace shower {
namespace {

constexpr std::string_view usual_path = "world 9, part 2, world 49";

std::vector<std::string> volume_names(model::Detector const& detector) {
  std::vector<std::string> names;
  for (model::Volume const& each : detector.volumes) names.push_back(each.name);
  return names;
}

TEST(Names, LoseOnlyAnAddress) {
  for (char const* const name : {"Box10x10", "Box10x10x200", "foil10x100000", "pad20x5cm", "0x1234",
                                 "cell_0x1", "PMT0x", "bar50x50a"}) {
    EXPECT_EQ(without_address(name), name);
  }
  for (char const* const suffix : {"0x7f4a8f1217c0", "0x62afe70", "0x6a3c50", "0x1571757",
                                   "0x000001D4A3F0C2B0", "0x48db80d0_refl"}) {
    EXPECT_EQ(without_address(std::string("Box10x10") + suffix), "Box10x10");
    EXPECT_EQ(without_address(std::string("slab") + suffix), "slab");
  }
}

TEST_F(Gdml, DropsRootsCountersButNotSizes) {
  std::string volumes;
  std::string placements;
  for (char const* const name : {"slice1", "slice10x1", "slice10x1a", "Box1", "Box10x10"}) {
    volumes += volume(name);
    placements += physvol(name);
  }
  EXPECT_EQ(volume_names(read({.volumes = volumes + volume("part", placements)})),
            (std::vector<std::string>{"slice1", "slice1", "slice1", "Box1", "Box10x10", "part",
                                      "world"}));
}

TEST_F(Gdml, KeepsApartNamesThatDifferInASizeOrASpace) {
  for (auto const& [first, second] : {std::pair("mix10x10", "mix10x20"), std::pair("m", "m ")}) {
    File const file{
        .materials = fmt::format(R"(<material name="{}" Z="6"><D value="2"/></material>)"
                                 R"(<material name="{}" Z="8"><D value="1"/></material>)",
                                 first, second),
        .solids = R"(<box name="s " x="8" y="8" z="8"/>)" + File{}.solids,
        .volumes = volume("part", "", "s", second)};
    EXPECT_EQ(read(file).materials.front().elements.at(0).z, 8);
    EXPECT_EQ(along_x(file), usual_path);
  }
}

TEST_F(Gdml, TakesTheLastWorldOfASetupsName) {
  auto const world_with = [&](std::string const& setups) {
    return read_text(replaced(File{}.text(), "</gdml>", setups + "</gdml>")).volumes.back().name;
  };
  EXPECT_EQ(world_with(R"(<setup name="Default"><world ref="part"/></setup>)"), "part");
  EXPECT_EQ(world_with(R"(<setup name="Default"><world ref="part"/><world ref="world"/></setup>)"),
            "world");
  EXPECT_EQ(world_with(R"(<setup name="Default"/><setup name="b"><world ref="part"/></setup>)"),
            "world");
}

TEST_F(Gdml, PassesOverWhatGeant4Does) {
  for (std::string const content :
       {R"(<opticalsurface name="wrap"/>)", "<physvol/>", "<colour r='1'/>",
        R"(<divisionvol axis="kXAxis" number="2"/>)",
        R"(<replicavol number="2"><volumeref ref="part"/></replicavol>)"}) {
    File const file{.volumes = volume("part", content)};
    EXPECT_TRUE(says(warning(file), "as by Geant4, it is ignored"));
    EXPECT_EQ(along_x(file), usual_path);
  }
  EXPECT_EQ(along_x({.solids = R"(<polycone name="s" deltaphi="2*pi"><zplane z="-1" rmax="10"/>)"
                               R"(<note/><zplane z="1" rmax="10"/></polycone>)"}),
            usual_path);
  std::string const text = File{}.text();
  for (std::string const& form :
       {replaced(text, "gdml>", "detector>"), text + "</gdml> the end",
        replaced(replaced(text, R"( lunit="m")", ""), "<gdml>",
                 R"(<!DOCTYPE gdml [<!ATTLIST box lunit CDATA "m">]><gdml>)")}) {
    EXPECT_EQ(read_text(form).volumes.size(), 2U);
    EXPECT_EQ(std::get<model::Box>(read_text(form).solids.front().shape).half.x, 50);
  }
}

TEST_F(Gdml, TakesEmptyValuesAndAnyUnitOfGeant4s) {
  EXPECT_EQ(offset({.defines = R"(<constant name="a"/><position x="1e30"/>)"
                               R"(<quantity name="b" value="2" unit="h"/>)",
                    .placement = R"x(<position x="" y="a+10*tanh(1e3)" z="b/hour*metre/100"/>)x"}),
            (Vec3d{0, 1, 2}));
  File const turned{.placement = R"(<rotation z="pi/2" unit="mm"/>)"};
  EXPECT_TRUE(says(warning(turned), "is of another kind"));
  EXPECT_EQ(along_x(turned), "world 8, part 4, world 48");
  File const rings{.solids = R"(<tube name="s" rmax="20" z="10" deltaphi="2*pi"/>)",
                   .volumes = volume("cell") +
                              volume("part", R"(<divisionvol axis="kRho" width="10" unit="rad">)"
                                             R"(<volumeref ref="cell"/></divisionvol>)")};
  EXPECT_EQ(along_x(rings), "world 8, cell 1, cell 2, cell 1, world 48");
}

TEST_F(Gdml, DropsTheStretchOfAPlacement) {
  File const file{.solids = R"(<box name="s" x="40" y="40" z="40"/>)",
                  .placement = R"(<rotation z="30" unit="deg"/><scale x="1.00004" y="1.00004"/>)"};
  EXPECT_TRUE(says(warning(file), "the stretch is dropped"));
  EXPECT_EQ(along_x(file), "world 7.6905989, part 4.6188022, world 47.6905989");
  EXPECT_EQ(along_x({.placement = R"(<scale x="-3" y="-0.5"/>)"}), usual_path);
  EXPECT_TRUE(says(error({.placement = R"(<scale x="-3"/>)"}), "can mirror but not stretch"));
}

TEST_F(Gdml, TakesSolidsAsGeant4sConstructorsDo) {
  auto const along_z = [&](char const* solid) {
    return path(read({.solids = solid}), {0.1, 0, -9}, {0, 0, 1});
  };
  EXPECT_EQ(path(read({.solids = R"(<ellipsoid name="s" ax="20" by="30" cz="40" zcut1="-1E20" )"
                                 R"(zcut2="10"/>)"}),
                 {0, 0, -9}, {0, 0, 1}),
            "world 5, part 5, world 49");
  EXPECT_EQ(along_z(R"(<elcone name="s" dx="1" dy="1" zmax="10" zcut="9e99"/>)"),
            "world 8, part 1.9, world 49.1");
  EXPECT_EQ(along_z(R"(<cone name="s" rmin1="-1e-15" rmax1="5" rmax2="5" z="20" deltaphi="7"/>)"),
            "world 8, part 2, world 49");
  EXPECT_EQ(along_z(R"(<cone name="s" rmax1="5" rmax2="5" z="0" deltaphi="7"/>)"), "world 59");
  EXPECT_EQ(along_z(R"(<polyhedra name="s" numsides="6"><zplane z="-10" rmin="5"/>)"
                    R"(<zplane z="10" rmin="5"/></polyhedra>)"),
            "world 8, part 2, world 49");
}

TEST_F(Gdml, LeavesTheShapeOfACopyThatGeant4CannotResize) {
  File const file{
      .solids = File{}.solids + R"(<eltube name="t" dx="5" dy="5" dz="5"/>)",
      .volumes = volume("cell", "", "t") +
                 volume("part", R"(<paramvol><volumeref ref="cell"/><parameters>)"
                                R"(<box_dimensions x="2" y="2" z="2"/></parameters></paramvol>)")};
  EXPECT_EQ(along_x(file), "world 9, part 0.5, cell 1, part 0.5, world 49");
}

TEST_F(Gdml, TakesMaterialsAsGeant4sConstructorsDo) {
  auto const copper = [&](std::string_view attributes, std::string_view content) {
    return material(fmt::format(R"(<material name="m" Z="29" {}><D value="8.96"/>{}</material>)",
                                attributes, content));
  };
  Material const plain = copper("", R"(<atom value="63.546"/>)");
  for (Material const& odd :
       {copper("", R"(<atom value="0"/>)"), copper(R"(state="Solid")", R"(<T value="0"/>)"),
        copper("", R"(<P value="0"/><MEE value="-1"/><colour/>)")}) {
    EXPECT_EQ(odd.electron_density, plain.electron_density);
    EXPECT_EQ(odd.mean_excitation_energy, plain.mean_excitation_energy);
    EXPECT_EQ(odd.density_effect.c, plain.density_effect.c);
  }
  auto const electrons_per_gram = [&](std::string const& element) {
    return material(element + R"(<material name="m"><D value="1"/><fraction ref="x" n="1"/>)"
                              R"(<fraction ref="Pb"/></material>)")
               .electron_density /
           6.02214076e23;
  };
  EXPECT_NEAR(electrons_per_gram(R"(<element name="x" Z="7.3"><atom value="14.6"/></element>)"),
              0.5, 1e-6);
  EXPECT_NEAR(26 / electrons_per_gram(R"(<isotope name="i" Z="26" N="56"/><element )"
                                      R"(name="x0x1234567"><fraction ref="i" n="1"/></element>)"),
              55.935, 0.02);
}

TEST_F(Gdml, NeedsAMaterialOnlyToRun) {
  auto const file = write(
      "a.gdml", File{.volumes = R"(<volume name="part"><solidref ref="s"/></volume>)"}.text());
  EXPECT_EQ(path(read_gdml(file, {GdmlUse::shapes}), {-10, 0, 0}, {1, 0, 0}), usual_path);
  EXPECT_TRUE(says(refusal([&] { read_gdml(file); }), "'part': it needs a <materialref>"));
}

TEST_F(Gdml, ReadsFromAFolderThatIsAllowedAndListsItsFiles) {
  for (char const* const name : {"in", "common", "other"}) create_directory(folder / name);
  auto const box = write("common/box.xml", File{}.solids);
  auto const main = write(
      "in/a.gdml", replaced(File{.solids = "&e;"}.text(), "<gdml>",
                            R"(<!DOCTYPE gdml [<!ENTITY e SYSTEM "../common/box.xml">]><gdml>)"));
  std::string const common = canonical(box).parent_path();
  auto const refused = [&](GdmlOptions const& options) {
    return refusal([&] { read_gdml(main, options); });
  };
  EXPECT_TRUE(says(refused({}), R"(add "allow_folders": [")" + common));
  EXPECT_TRUE(says(refused({GdmlUse::shapes, {folder / "other"}}), "--allow-folder '" + common));
  for (std::filesystem::path const& allowed : {folder, folder / "in/../common"}) {
    auto const files = read_gdml(main, {GdmlUse::engine, {allowed}}).files;
    ASSERT_EQ(files.size(), 2U);
    EXPECT_TRUE(equivalent(files[0], main) && equivalent(files[1], box));
  }
}

TEST_F(Gdml, HoldsGeant4ToTheLimitsInWhatTheWorldDoesNotUse) {
  std::string doubling = volume("cell") + assembly("a0", physvol("cell"));
  for (int i = 0; i < 40; ++i) {
    std::string const half = physvol(fmt::format("a{}", i));
    doubling += assembly(fmt::format("a{}", i + 1), half + half);
  }
  for (File const& file :
       {File{.volumes = doubling + volume("spare", physvol("a40")) + volume("part")},
        File{.solids = File{}.solids + R"(<polyhedra name="t" numsides="1e9"/>)"}}) {
    auto const main = write("a.gdml", file.text());
    EXPECT_EQ(read_gdml(main).volumes.size(), 2U);
    EXPECT_TRUE(says(refusal([&] { read_gdml(main, {GdmlUse::geant4}); }), "a.gdml:"));
  }
}

TEST_F(Gdml, GivesGeant4ACopyThatReadsAlikeAndNamesNoOtherFile) {
  write("cell.xml", volume("cell"));
  File const file{.defines = counter,
                  .volumes = "&e;" +
                             assembly("row", loop(2, physvol("cell", R"(<position x="-i^2"/>)"))) +
                             volume("part", physvol("row"))};
  auto const main = write("a.gdml", replaced(file.text(), "<gdml>",
                                             R"(<!DOCTYPE gdml SYSTEM "absent.dtd" )"
                                             R"([<!ENTITY e SYSTEM "cell.xml">]><gdml>)"));
  create_directory(folder / "copy");
  auto const copy = gdml::copy_for_geant4(main, {}, folder / "copy");
  EXPECT_EQ(daughters(read_gdml(copy)), "1 at -0.1 0 0, 2 at -0.4 0 0");
  std::string const text = read_text_file(copy, mebibyte);
  for (char const* const word : {"<!", "<loop", "absent"}) EXPECT_EQ(text.find(word), text.npos);
}

}  // namespace
}  // namespace shower
