#include <nlohmann/json.hpp>

#include "io/result/check_report.hpp"
#include "io/tests/gdml_fixture.hpp"

namespace shower {
namespace {

/// Cubes of 4 mm, named `left` and `right`, in `part`.
File cubes(std::string_view left, std::string_view right,
           std::string const& mother = File{}.solids) {
  return {.solids = mother + R"(<box name="t" x="4" y="4" z="4"/>)",
          .volumes = volume("left", "", "t") + volume("right", "", "t") +
                     volume("part", physvol("left", left) + physvol("right", right))};
}

std::string at_x(double millimetres) { return fmt::format(R"(<position x="{}"/>)", millimetres); }

class Check : public Gdml {
 protected:
  static CheckReport report(model::Detector const& detector) {
    return {take_census(detector), 0, 0, {}, find_overlaps(detector)};
  }
  std::string table(File const& file) {
    model::Detector const detector = read(file);
    return format_check_table(report(detector), detector);
  }
  nlohmann::json data(File const& file) {
    model::Detector const detector = read(file);
    return nlohmann::json::parse(format_check_json(report(detector), detector));
  }
  std::string last_line(File const& file) {
    std::string const text = table(file);
    return text.substr(text.rfind('\n') + 1);
  }
};

TEST_F(Check, CountsPlacementsOnceAndTouchablesAlongEveryPath) {
  File const file{.volumes = volume("cell", R"(<auxiliary auxtype="SensDet"/>)") +
                             volume("row", replica("x", 5, "4")) +
                             volume("part", replaced(replica("y", 4, "10"), "cell", "row"))};
  nlohmann::json const found = data(file);
  nlohmann::json const& counts = found.at("counts");
  EXPECT_EQ(counts.at("logical_volumes"), 4);
  EXPECT_EQ(counts.at("physical_volumes"), 2 + 4 + 5);
  EXPECT_EQ(counts.at("touchables"), 2 + 4 + 4 * 5);
  EXPECT_EQ(counts.at("depth"), 4);
  EXPECT_EQ(counts.at("most_daughters"), 5);
  EXPECT_EQ(counts.at("sensitive_volumes"), 1);
  EXPECT_NEAR(found.at("bounds").at("contents").at("high").at(2), 3, 1e-9);
  EXPECT_GT(found.at("memory").at("navigator_bytes"), 0);
  EXPECT_EQ(found.at("overlaps"), nlohmann::json::array());
}

TEST_F(Check, PassesVolumesThatOnlyTouch) {
  for (char const* const turn : {"", R"(<rotation x="0.3"/>)"}) {
    EXPECT_TRUE(says(last_line(cubes(at_x(4), at_x(8) + turn)), "0 found"));
  }
}

TEST_F(Check, NamesBoxesThatOverlapByAMicrometreOrAMillimetre) {
  for (double const millimetres : {1e-3, 1.0}) {
    for (char const* const turn : {"", R"(<rotation x="0.3"/>)", R"(<scale x="-1"/>)"}) {
      EXPECT_TRUE(says(last_line(cubes(at_x(0), at_x(4 - millimetres) + turn)),
                       fmt::format("'left' (copy 0) overlaps 'right' (copy 0) in 'part' by {:g} cm",
                                   millimetres / 10)))
          << turn;
    }
  }
}

TEST_F(Check, NamesADaughterThatPokesOut) {
  for (double const millimetres : {1e-3, 1.0}) {
    EXPECT_TRUE(
        says(last_line(cubes(at_x(0), at_x(8 + millimetres))),
             fmt::format("'right' (copy 0) pokes out of 'part' by {:g} cm", millimetres / 10)));
  }
  std::string const tube = R"(<tube name="s" rmin="1" rmax="30" z="9" deltaphi="2*pi"/>)";
  EXPECT_TRUE(says(last_line(cubes(at_x(0), at_x(10), tube)), "'left' (copy 0) pokes out of"));
  EXPECT_TRUE(says(last_line(cubes(at_x(0), at_x(99))), "'right' (copy 0) pokes out of"));
}

TEST_F(Check, FindsVolumesThatCoincide) {
  EXPECT_TRUE(says(last_line(cubes("", "")), "'left' (copy 0) overlaps 'right' (copy 0)"));
}

TEST_F(Check, GivesAPointOfTheOverlapInTheWorldAndInTheMother) {
  File file = cubes(at_x(0), at_x(3));
  file.placement = at_x(100);
  nlohmann::json const overlaps = data(file).at("overlaps");
  ASSERT_EQ(overlaps.size(), 1U);
  EXPECT_EQ(overlaps[0].at("sibling").at("volume"), "right");
  EXPECT_NEAR(overlaps[0].at("point_in_mother").at(0), 0.15, 0.05 + 1e-9);
  EXPECT_NEAR(overlaps[0].at("point").at(0), 10.15, 0.05 + 1e-9);
}

TEST_F(Check, ListsLikeOverlapsOnceAndSaysWhenItStopsLooking) {
  auto const heap = [](int count) {
    return File{.defines = counter,
                .volumes = volume("cell") + volume("part", loop(count, physvol("cell")))};
  };
  EXPECT_TRUE(says(last_line(heap(4)), "and 5 more like it"));
  EXPECT_TRUE(says(last_line(heap(100)), "There may be more"));
}

TEST_F(Check, SurveyTellsOfTheOverlapsThatCanMatter) {
  auto const survey = [&](File const& file) {
    model::Detector const detector = read(file);
    Overlaps const overlaps = survey_overlaps(detector);
    EXPECT_TRUE(overlaps.complete);
    return overlaps.found.empty() ? "none" : overlap_line(overlaps.found.front(), detector);
  };
  for (double const x : {0.0, 2.0, 3.99}) {
    EXPECT_TRUE(says(survey(cubes("", at_x(x))), "'left' (copy 0) overlaps 'right' (copy 0)"));
  }
  for (double const x : {8.1, 30.0}) {
    EXPECT_TRUE(says(survey(cubes("", at_x(x))), "'right' (copy 0) pokes out of 'part'"));
  }
  for (double const x : {3.9999, 4.0, 8.0}) EXPECT_EQ(survey(cubes("", at_x(x))), "none");
  // A foil of 100 nm, wholly within its sibling.
  EXPECT_TRUE(says(survey({.solids = File{}.solids + R"(<box name="t" x="9" y="9" z="1e-4"/>)",
                           .volumes = volume("foil", "", "t") + volume("block") +
                                      volume("part", physvol("foil") + physvol("block"))}),
                   "'foil' (copy 0) overlaps 'block'"));
}

TEST_F(Check, SurveyFindsAGrossOverlapThoughItsEffortRunsOut) {
  // Tubes within tubes, whose boxes keep no two apart.
  Overlaps const overlaps = survey_overlaps(
      read({.defines = counter,
            .solids = File{}.solids +
                      loop(300, R"(<tube name="t[i]" rmin="i" rmax="i+1" z="9" deltaphi="2*pi"/>)"),
            .volumes = loop(300, volume("v[i]", "", "t[i]")) + volume("cell") +
                       volume("part",
                              loop(300, physvol("v[i]")) + physvol("cell", at_x(400)) +
                                  physvol("cell", at_x(410)),
                              "hall")}));
  EXPECT_FALSE(overlaps.complete);
  EXPECT_EQ(overlaps.found.size(), 1U);
}

TEST_F(Check, FindsNoOverlapInTheGeometriesThatShip) {
  int checked = 0;
  for (auto const& file :
       std::filesystem::directory_iterator(SHOWERBENCH_SOURCE_DIR "/problems/geometry")) {
    EXPECT_TRUE(find_overlaps(read_gdml(file)).found.empty()) << file;
    ++checked;
  }
  EXPECT_GE(checked, 7);
}

}  // namespace
}  // namespace shower
