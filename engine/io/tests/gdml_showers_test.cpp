// One detector, written in several ways, gives one shower.

#include <algorithm>
#include <array>

#include "backend/run.hpp"
#include "backend/tests/scenes.hpp"
#include "io/tests/gdml_fixture.hpp"

namespace shower {
namespace {

constexpr int layers = 50;
constexpr int events = 400;
std::string const sensitive = R"(<auxiliary auxtype="SensDet"/>)";

/// The deposit in each of TestEm3's slabs, in the order in which the beam meets them.
using Profile = std::array<Estimate, 2 * std::size_t{layers}>;

class Showers : public Gdml {
 protected:
  /// `stack` fills a box of 40 cm with lead and argon, or with `cell`s that hold one slab of each.
  static File testem3(std::string const& stack) {
    std::string const cell =
        physvol("lead", R"(<position x="-2.85"/>)") + physvol("argon", R"(<position x="1.15"/>)");
    return {.defines = counter,
            .solids = R"(<box name="s" x="400" y="400" z="400"/>)"
                      R"(<box name="thin" x="2.3" y="400" z="400"/>)"
                      R"(<box name="thick" x="5.7" y="400" z="400"/>)"
                      R"(<box name="pair" x="8" y="400" z="400"/>)",
            .volumes = volume("lead", sensitive, "thin", "G4_Pb") +
                       volume("argon", sensitive, "thick", "G4_lAr") +
                       volume("cell", cell, "pair", "G4_Galactic") +
                       volume("part", stack, "s", "G4_Galactic")};
  }

  /// Of 200 MeV electrons that travel along `sense` times x.
  Profile profile(File const& file, double sense = 1) {
    std::vector<std::array<double, events>> deposits(Profile{}.size());
    Problem problem = gun(Particle::electron, 200, {-22 * sense, 0, 0}, {sense, 0, 0}, events);
    problem.deposits.emplace();
    Recorder recorder;
    EXPECT_EQ(run(read(file), problem, {}, {}, {{}, &recorder}).scores.lost_tracks, 0);
    // The middle of the lead lies in the first half of its layer, and the argon's in the second.
    for (Recorder::Hit const& hit : recorder.hits) {
      auto const slab = static_cast<std::size_t>((sense * hit.channel.landmark.x + 20) / 0.4);
      deposits.at(slab).at(hit.event) += hit.deposit;
    }

    Profile result;
    std::ranges::transform(deposits, result.begin(), [](auto const& by_event) {
      double mean = 0;
      double square = 0;
      for (double const energy : by_event) {
        mean += energy / events;
        square += energy * energy / events;
      }
      return Estimate{mean, std::sqrt((square - mean * mean) / (events - 1))};
    });
    return result;
  }

  static void expect_alike(Profile const& actual, Profile const& expected) {
    for (std::size_t slab = 0; slab < actual.size(); ++slab) {
      EXPECT_TRUE(agree(actual[slab], expected[slab])) << "slab " << slab;
    }
  }

  std::string const nested = loop(layers, physvol("cell", R"(<position x="8*i - 204"/>)"));
};

TEST_F(Showers, HaveOneProfileInTestEm3FlatNestedOrRepeated) {
  Profile const flat =
      profile(testem3(loop(layers, physvol("lead", R"(<position x="8*i - 206.85"/>)") +
                                       physvol("argon", R"(<position x="8*i - 202.85"/>)"))));
  // The shower rises to its maximum and dies away, so that a shift or a swap would show.
  EXPECT_FALSE(agree(flat[0], flat[2]));
  EXPECT_FALSE(agree(flat[10], flat[11]));
  EXPECT_GT(flat[10].mean, 10 * flat[80].mean);

  std::string const division =
      R"(<divisionvol axis="kXAxis" number="50"><volumeref ref="cell"/></divisionvol>)";
  std::string const parameterised =
      R"(<paramvol><volumeref ref="cell"/>)" +
      loop(layers, R"(<parameters><position x="8*i - 204"/></parameters>)") + "</paramvol>";
  for (std::string const& stack : {nested, replica("x", layers, "8"), division, parameterised}) {
    SCOPED_TRACE(stack);
    expect_alike(profile(testem3(stack)), flat);
  }
}

TEST_F(Showers, AreMirroredInAMirroredVolume) {
  File file = testem3(nested);
  Profile const plain = profile(file);
  for (char const* const mirror :
       {R"(<scale x="-1"/>)", R"(<scale z="-1"/><rotation y="180" unit="deg"/>)"}) {
    SCOPED_TRACE(mirror);
    file.placement = mirror;
    expect_alike(profile(file, -1), plain);
  }
}

}  // namespace
}  // namespace shower
