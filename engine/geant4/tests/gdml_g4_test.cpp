// The geometries that shower-g4 gives Geant4.

#include <cmath>

#include "apps/tests/program.hpp"

namespace shower {
namespace {

std::string logical(std::string_view name, std::string_view material, std::string_view solid,
                    std::string_view content = "") {
  return fmt::format(R"(<volume name="{}"><materialref ref="{}"/><solidref ref="{}"/>{}</volume>)",
                     name, material, solid, content);
}

std::string placed(std::string_view name, double x, double z = 0, std::string_view more = "") {
  return fmt::format(R"(<physvol><volumeref ref="{}"/><position x="{}" z="{}"/>{}</physvol>)", name,
                     x, z, more);
}

class Geant4Geometry : public ProgramTest {
 protected:
  Geant4Geometry() : ProgramTest(SHOWER_G4) {}

  static std::string text(std::string_view head, std::string_view solids, std::string_view volumes,
                          std::string_view placements, std::string_view userinfo = "") {
    return fmt::format(R"(<gdml>{}<solids><box name="hall" x="1000" y="1000" z="2000"/>{}</solids>
<structure>{}{}</structure><userinfo>{}</userinfo>
<setup name="Default" version="1"><world ref="world"/></setup></gdml>)",
                       head, solids, volumes, logical("world", "G4_Galactic", "hall", placements),
                       userinfo);
  }

  /// Of electrons that go straight along z, in the mode `g4` or in `cpu+g4`.
  json tallies(std::string_view mode, json patch = json::object()) {
    json all = json::parse(R"({"physics": {"msc": false, "fluctuations": false},
      "primaries": {"position": [0, 0, -90], "per_event": 10}, "run": {"threads": 1}})");
    all["run"]["mode"] = mode;
    all.merge_patch(patch);
    last = run(all.dump());
    return result_of(last).at("per_primary");
  }

  static double mean(json const& tallies, char const* group, std::string const& name) {
    return tallies.at(group).at(name).at("mean");
  }

  Outcome last;
};

/// So thin that an electron's loss is a measure of its path.
constexpr std::string_view gases = R"(<materials>
<material name="gas10x10" Z="18"><D value="1e-6"/></material>
<material name="gas10x20" Z="18"><D value="2e-6"/></material>
<material name="G10 " Z="18"><T value="0"/><D value="1e-6"/><atom value="0"/></material></materials>)";

TEST_F(Geant4Geometry, KeepsNamesAndReadsFromAnAllowedFolder) {
  create_directory(folder / "in");
  write("gases.xml", gases);
  write("in/a.gdml", R"(<!DOCTYPE gdml [<!ENTITY gases SYSTEM "../gases.xml">]>)" +
                         text("&gases;", R"(<box name="s" x="50" y="50" z="10"/>)",
                              logical("Box10x10", "gas10x10", "s") + logical("a b ", "G10 ", "s") +
                                  logical("Box10x200x55d0c1a2b3c0", "gas10x20", "s"),
                              placed("Box10x10", 0) + placed("Box10x200x55d0c1a2b3c0", 0, 20) +
                                  placed("a b ", 0, 40)));
  EXPECT_TRUE(refuses(run(R"({"geometry": "in/a.gdml"})"), "allow_folders"));
  for (char const* const mode : {"g4", "cpu+g4"}) {
    json const all = tallies(mode, {{"geometry", "in/a.gdml"}, {"allow_folders", "."}});
    double const one = mean(all, "deposit_by_volume", "Box10x10");
    EXPECT_GT(one, 1e-6);
    EXPECT_NEAR(mean(all, "deposit_by_volume", "Box10x20") / one, 2, 0.1) << mode;
    EXPECT_NEAR(mean(all, "deposit_by_material", "gas10x20") / one, 2, 0.1) << mode;
    EXPECT_NEAR(mean(all, "deposit_by_material", "G10") / one, 1, 0.05) << mode;
  }
}

TEST_F(Geant4Geometry, RunsATwistedSolidAndTellsOfItsOverlap) {
  write("slab.gdml", text(gases,
                          R"(<twistedbox name="t" PhiTwist="40" x="30" y="50" z="60" aunit="deg"/>)"
                          R"(<box name="s" x="10" y="10" z="10"/>)",
                          logical("twisted", "gas10x10", "t") + logical("cube", "gas10x10", "s") +
                              logical("stray", "gas10x10", "s"),
                          placed("twisted", 0) + placed("cube", 0, 35) + placed("stray", 15)));
  json const all = tallies("g4", {{"deposits", {{"file", "hits.csv"}, {"volumes", "twisted"}}}});
  EXPECT_NEAR(mean(all, "deposit_by_volume", "twisted") / mean(all, "deposit_by_volume", "cube"), 6,
              0.1);
  EXPECT_NE(content("hits.csv").find("twisted"), std::string::npos);
  EXPECT_NE(last.messages.find("'twisted' (copy 0) overlaps 'stray'"), std::string::npos);
  EXPECT_EQ(result_of(last).at("overlaps").at("found"), 1);
  EXPECT_TRUE(refuses(run(R"({"run": {"mode": "cpu+g4"}})"), "mode g4"));
}

TEST_F(Geant4Geometry, GivesEachPlacementOfAVolumeItsOwnCutsAndField) {
  auto const region = [](char const* root, double cut) {
    return fmt::format(R"(<auxiliary auxtype="Region"><auxiliary auxtype="volume" auxvalue="{}"/>)"
                       R"(<auxiliary auxtype="ecut" auxvalue="{}" auxunit="mm"/></auxiliary>)",
                       root, cut);
  };
  std::string const solids =
      R"(<box name="a" x="100" y="100" z="10"/><box name="s" x="90" y="90" z="5"/>)";
  auto const rooms = [&](char const* material, std::string const& regions) {
    write("slab.gdml", text(gases, solids,
                            logical("slab", material, "s") +
                                logical("left", "G4_Galactic", "a", placed("slab", 0)) +
                                logical("right", "G4_Galactic", "a", placed("slab", 0)),
                            placed("left", -60) + placed("right", 60), regions));
  };
  auto const beam = [](double x, double energy) {
    return json{{"primaries", {{"position", {x, 0, -5}}, {"energy", energy}, {"events", 30}}}};
  };
  for (char const* const mode : {"g4", "cpu+g4"}) {
    // A cut of 0.01 mm gives some 3.5 knock-on electrons, and one of 1 mm a tenth of that.
    rooms("G4_Si", region("left", 1) + region("right", 0.01));
    EXPECT_LT(mean(tallies(mode, beam(-6, 10)), "secondaries", "e-"), 0.6) << mode;
    EXPECT_GT(mean(tallies(mode, beam(6, 10)), "secondaries", "e-"), 2.5) << mode;

    // In the field, the electron's circle is too small to reach the slab, or to cross it.
    rooms("gas10x10", "");
    auto const loss = [&](double x) {
      json patch = beam(x, 1);
      patch["field"] = {{"uniform", {0, 4, 0}}, {"volumes", "right"}};
      return mean(tallies(mode, patch), "deposit_by_volume", "slab");
    };
    EXPECT_GT(loss(-6), 3e-7) << mode;
    EXPECT_EQ(loss(6), 0) << mode;
  }
}

TEST_F(Geant4Geometry, RepeatsVolumesAsTheFileSays) {
  auto const division = [](std::string_view attributes) {
    return fmt::format(R"(<divisionvol {}><volumeref ref="CELL"/></divisionvol>)", attributes);
  };
  auto const replica = [](std::string_view axis, int number, std::string_view width) {
    return fmt::format(
        R"(<replicavol number="{}"><volumeref ref="CELL"/><replicate_along_axis>)"
        R"(<direction {}="1"/><width value="{}"/></replicate_along_axis></replicavol>)",
        number, axis, width);
  };
  auto const copy = [](std::string_view dimensions) {
    return fmt::format(R"(<paramvol><volumeref ref="CELL"/><parameterised_position_size>)"
                       "<parameters>{}</parameters></parameterised_position_size></paramvol>",
                       dimensions);
  };
  std::string const planes = R"(<zplane z="-10" rmax="40"/><zplane z="0" rmax="45"/>)"
                             R"(<zplane z="10" rmax="40"/>)";
  std::string const solids =
      R"(<box name="box" x="80" y="80" z="20"/><tube name="tube" rmax="40" z="20" deltaphi="2*pi"/>)"
      R"(<cone name="cone" rmax1="40" rmax2="50" z="20" deltaphi="2*pi"/>)"
      R"(<trd name="trd" x1="80" x2="90" y1="80" y2="60" z="20"/>)"
      R"(<para name="para" x="80" y="80" z="20" alpha="0.1" theta="0.1"/>)"
      R"(<hype name="hype" rmax="40" z="20"/><polycone name="polycone">)" +
      planes + R"(</polycone><polyhedra name="polyhedra" numsides="5">)" + planes + "</polyhedra>";
  struct Case {
    char const* solid;
    std::string content;
    double length;  ///< In the cells, in cm.
    char const* pose = "";
  };
  std::vector<Case> cases = {
      {"box", division(R"(axis="kZAxis" width="6")"), 1.8},
      {"box", replica("z", 2, "5"), 1},
      {"box", replica("x", 4, "20"), 2},
      {"tube", replica("phi", 3, "2*pi/3"), 2},
      {"tube", replica("rho", 4, "10"), 2},
      {"tube", replica("rho", 2, "10"), 0},
      {"tube", replica("phi", 1, "pi/4"), 0},
      {"trd", division(R"(axis="kXAxis" number="3")"), 2},
      {"trd", division(R"(axis="kZAxis" number="2" offset="5")"), 1.5, R"(<scale z="-1"/>)"},
      {"tube", division(R"(axis="kPhi" number="1" width="pi/2")"), 0, R"(<scale x="-1"/>)"},
      {"tube", division(R"(axis="kPhi" number="2" width="pi/2")"), 2, R"(<scale x="-1"/>)"},
      {"para", division(R"(axis="kYAxis" number="3")"), 2},
      {"para", copy(R"(<para_dimensions x="60" y="60" z="12"/>)"), 1.2},
      {"hype", copy(R"(<hype_dimensions rmax="30" z="12" outst="0.1"/>)"), 1.2}};
  for (char const* const solid : {"tube", "cone", "polycone", "polyhedra"}) {
    for (char const* const rule : {R"(axis="kPhi" number="5")", R"(axis="kRho" number="3")",
                                   R"(axis="kZAxis" number="2")"}) {
      cases.push_back({solid, division(rule), 2});
    }
  }
  std::string volumes = logical("whole", "gas10x10", "box");
  std::string placements = placed("whole", 0, -500);
  for (int i = 0; auto const& [solid, content, length, pose] : cases) {
    std::string const cell = fmt::format("cell{}", i);
    volumes += logical(cell, "gas10x10", solid) +
               logical("in_" + cell, "G4_Galactic", solid, replaced(content, "CELL", cell));
    placements += placed("in_" + cell, 0, 30 * i++ - 400, pose);
  }
  write("slab.gdml", text(gases, solids, volumes, placements));
  for (char const* const mode : {"g4", "cpu+g4"}) {
    json const all = tallies(
        mode, {{"primaries", {{"position", {1, 2, -90}}}}, {"physics", {{"range_cut", 1e9}}}});
    double const per_cm = mean(all, "deposit_by_volume", "whole") / 2;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      EXPECT_NEAR(mean(all, "deposit_by_volume", fmt::format("cell{}", i)) / per_cm,
                  cases[i].length, 0.02)
          << mode << ' ' << cases[i].solid << cases[i].content;
    }
    EXPECT_EQ(result_of(last).at("overlaps").at("found"), 0) << last.messages;
  }
}

}  // namespace
}  // namespace shower
