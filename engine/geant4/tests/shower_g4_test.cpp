#include <cmath>
#include <sstream>

#include "apps/tests/program.hpp"

namespace shower {
namespace {

/// A photon and a pion, and then a positron and a neutrino.
constexpr std::string_view events = R"(HepMC::Version 3.02.02
HepMC::Asciiv3-START_EVENT_LISTING
E 7 0 2 @ 0 0 -5 0
U MEV CM
P 1 0 22 0 0 100 100 0 1
P 2 0 -211 0 0 480.125 500 139.57 1
E 9 0 2 @ 0 0 -5 0
U MEV CM
P 1 0 -11 0 0 50 50.003 0.511 1
P 2 0 14 0 0 30 30 0 1
HepMC::Asciiv3-END_EVENT_LISTING
)";

/// Within 1% of each other, beyond three standard errors of the difference.
testing::AssertionResult agree(json const& tally, json const& reference) {
  double const mean = tally.at("mean");
  double const expected = reference.at("mean");
  double const error = std::hypot(tally.at("sem").get<double>(), reference.at("sem").get<double>());
  if (std::abs(mean - expected) <= 0.01 * expected + 3 * error) return testing::AssertionSuccess();
  return testing::AssertionFailure() << tally << " against " << reference;
}

json const& deposit_of(json const& result) { return result.at("per_primary").at("total_deposit"); }

class ShowerG4 : public ProgramTest {
 protected:
  ShowerG4() : ProgramTest(SHOWER_G4) {}
};

TEST_F(ShowerG4, DescribesItsBuild) {
  json const info = result_of(start("info"));
  EXPECT_EQ(info.at("modes").at(0), "g4");
  EXPECT_TRUE(info.at("geant4").get<std::string>().starts_with("11."));
}

TEST_F(ShowerG4, RefusesWhatItCannotRun) {
  EXPECT_TRUE(refuses(run(R"({"run": {"mode": "gpu"}})"), "is a mode of shower-sim"));
  EXPECT_TRUE(refuses(run(R"({"primaries": {"particle": "pi-"}})"), "primaries.particle"));
  EXPECT_TRUE(refuses(run(R"({"physics": {"hadronic": "QBBC"}})"), "FTFP_BERT"));
  EXPECT_TRUE(refuses(run(R"({"physics": {"cross_section_scale": {}}})"), "only shower-sim"));
  EXPECT_TRUE(refuses(run(R"({"primaries": {"position": [0, 0, 99]}})"), "outside the world"));
  EXPECT_TRUE(refuses(run(R"({"run": {"mode": "gpu+g4"}})"), "no GPU"));
}

TEST_F(ShowerG4, StartsPrimariesInAVolume) {
  // Such an electron stops where it starts.
  for (char const* const mode : {"g4", "cpu+g4"}) {
    json const result = result_of(run(fmt::format(
        R"({{"primaries": {{"volume": "slab", "position": null, "energy": 0.01, "events": 100}},
            "physics": {{"list": "basic"}}, "run": {{"mode": "{}"}}}})",
        mode)));
    EXPECT_NEAR(deposit_of(result).at("mean").get<double>(), 0.01, 1e-4) << mode;
  }
  EXPECT_TRUE(refuses(run(R"({"primaries": {"volume": "slab"}})"), R"(cannot go with "volume")"));
}

TEST_F(ShowerG4, PreciseListHasFluorescenceWhateverTheCut) {
  auto const photons = [&](char const* physics) {
    json const result = result_of(run(fmt::format(
        R"({{"primaries": {{"particle": "gamma", "energy": 0.09, "events": 100}}, "physics": {}}})",
        physics)));
    return result.at("per_primary").at("secondaries").at("gamma").at("mean").get<double>();
  };
  EXPECT_EQ(photons(R"({"list": "basic"})"), 0);
  EXPECT_GT(photons("{}"), 0.7);
  EXPECT_GT(photons(R"({"msc": false, "rayleigh": false})"), 0.7);
}

TEST_F(ShowerG4, EndsWithTheMessageOfAGeant4Exception) {
  // The engine takes a box of any thickness, and Geant4 none under 2 pm.
  write("slab.gdml", replaced(std::string(slab), R"(z="2" )", R"(z="3e-10" )"));
  EXPECT_TRUE(refuses(run("{}"), "slab.gdml: Geant4: GeomSolids0002"));
}

TEST_F(ShowerG4, AbandonsATrackThatCirclesThroughABoundary) {
  write("slab.gdml", replaced(std::string(slab), "G4_Pb", "G4_Galactic"));
  Outcome const outcome = run(R"({"field": [1, 0, 0], "physics": {"msc": false},
    "primaries": {"energy": 0.5, "position": [0, 0, -1.01], "per_event": 1, "events": 1}})");
  json const lost = json::parse(outcome.output).at("loopers");
  EXPECT_EQ(lost.at("tracks"), 1);
  EXPECT_NEAR(lost.at("energy").get<double>(), 0.5, 1e-3);
}

TEST_F(ShowerG4, VolumeWithManyDaughtersKeepsItsMothersCuts) {
  auto const knock_ons = [&](int grains, std::string_view region) {
    write("slab.gdml", fmt::format(R"(<gdml>
<solids>
  <box name="hall" x="100" y="100" z="100" lunit="cm"/><box name="room" x="30" y="30" z="30" lunit="cm"/>
  <box name="slab" x="20" y="20" z="2" lunit="cm"/><box name="grain" x="0.1" y="0.1" z="0.1"/>
</solids>
<define><variable name="i" value="0"/></define>
<structure>
  <volume name="grain"><materialref ref="G4_Pb"/><solidref ref="grain"/></volume>
  <volume name="slab"><materialref ref="G4_Pb"/><solidref ref="slab"/>
    <loop for="i" from="1" to="{}" step="1">
      <physvol><volumeref ref="grain"/><position name="at" x="95" y="i/5"/></physvol>
    </loop>
  </volume>
  <volume name="room"><materialref ref="G4_Galactic"/><solidref ref="room"/>
    <physvol><volumeref ref="slab"/></physvol></volume>
  <volume name="world"><materialref ref="G4_Galactic"/><solidref ref="hall"/>
    <physvol><volumeref ref="room"/></physvol></volume>
</structure>
<userinfo><auxiliary auxtype="Region" auxvalue="fine"><auxiliary auxtype="volume" auxvalue="{}"/>
  <auxiliary auxtype="ecut" auxvalue="0.05" auxunit="mm"/></auxiliary></userinfo>
<setup name="Default" version="1.0"><world ref="world"/></setup>
</gdml>)",
                                   grains, region));
    return result_of(run("{}")).at("per_primary").at("secondaries_by_process").at("eIoni");
  };
  json const fine = knock_ons(1, "room");
  EXPECT_TRUE(agree(knock_ons(400, "room"), fine));
  EXPECT_TRUE(agree(knock_ons(400, "world"), fine));
  EXPECT_LT(knock_ons(400, "grain").at("mean"), 0.5 * fine.at("mean").get<double>());
}

TEST_F(ShowerG4, KeepsTheOldDepositsWhenAWorkerFails) {
  write("events.hepmc3", replaced(std::string(events), "0 0 30 30", "0 0 x 30"));
  write("deposits.csv", "old");
  Outcome const outcome = run(R"({"deposits": {"file": "deposits.csv", "volumes": "slab"},
    "primaries": {"file": "events.hepmc3", "particle": null, "energy": null, "position": null,
                  "direction": null, "per_event": null, "events": null}})");
  EXPECT_TRUE(refuses(outcome, "events.hepmc3:10"));
  EXPECT_EQ(content("deposits.csv"), "old");
}

TEST_F(ShowerG4, OffloadsTheShowersOfHadrons) {
  json patch = json::parse(R"({"physics": {"hadronic": "FTFP_BERT"},
    "primaries": {"particle": ["pi+", "He3", "pi0"], "energy": 300, "events": 600}})");
  json const alone = result_of(run(patch.dump()));
  patch["run"]["mode"] = "cpu+g4";
  json const shared = result_of(run(patch.dump()));
  EXPECT_TRUE(agree(deposit_of(shared), deposit_of(alone)));
  EXPECT_EQ(alone.at("offloaded").at("particles"), 0);
  EXPECT_GT(shared.at("offloaded").at("energy"), 0.99 * 1000 * 300);
  EXPECT_EQ(shared.at("lost").at("tracks"), 0);
  EXPECT_TRUE(shared.at("worst_energy_imbalance").is_null());
}

class Geant4Mode : public ShowerG4, public testing::WithParamInterface<std::string> {
 protected:
  json result_in_mode(json patch) const {
    patch["run"]["mode"] = GetParam();
    return result_of(run(patch.dump()));
  }
};

TEST_P(Geant4Mode, GivesOneDigestOnAnyNumberOfThreads) {
  json const one = result_in_mode({{"run", {{"threads", 1}}}});
  EXPECT_EQ(one.at("primaries"), 20);
  EXPECT_EQ(one.at("input").at("run").at("mode"), GetParam());
  EXPECT_LT(one.at("worst_energy_imbalance"), 1e-4);
  EXPECT_EQ(result_in_mode({{"run", {{"threads", 3}}}}).at("digest"), one.at("digest"));
  EXPECT_NE(result_in_mode({{"seed", 2}}).at("digest"), one.at("digest"));
}

TEST_P(Geant4Mode, JoinsShortEventsOfAGun) {
  auto const result = [&](int per_event, int count) {
    return result_in_mode(
        {{"primaries", {{"energy", 1}, {"per_event", per_event}, {"events", count}}}});
  };
  json const singly = result(1, 120);
  EXPECT_EQ(singly.at("events"), 120);
  EXPECT_EQ(singly.at("primaries"), 120);
  EXPECT_GT(deposit_of(singly).at("mean"), 0);
  EXPECT_EQ(result(4, 30).at("digest"), singly.at("digest"));
}

TEST_P(Geant4Mode, GivesEachEventItsDeposits) {
  write("events.hepmc3", events);
  write("in.json", fmt::format(R"({{"geometry": "slab.gdml", "run": {{"mode": "{}", "threads": 2}},
    "primaries": {{"file": "events.hepmc3", "passes": 3}}, "physics": {{"hadronic": "FTFP_BERT"}},
    "deposits": {{"file": "deposits.csv", "volumes": "slab"}}}})",
                               GetParam()));
  json const result = result_of(start("run in.json"));
  EXPECT_EQ(result.at("primaries"), 12);
  EXPECT_EQ(result.at("not_simulated").at("particles"), 0);

  std::istringstream rows(content("deposits.csv"));
  std::string row;
  std::getline(rows, row);
  double sum = 0;
  for (int event = 0; event < 6; ++event) {
    ASSERT_TRUE(std::getline(rows, row));
    EXPECT_TRUE(row.starts_with(fmt::format(R"({},{},"slab",)", event, event % 2 ? 9 : 7))) << row;
    double const deposit = std::stod(row.substr(row.rfind(',', row.rfind(',') - 1) + 1));
    EXPECT_LT(deposit, event % 2 ? 50.6 : 600) << row;
    sum += deposit;
  }
  json const& in_slab = result.at("per_primary").at("deposit_by_volume").at("slab");
  EXPECT_NEAR(sum, 12 * in_slab.at("mean").get<double>(), 1e-4);
}

TEST_P(Geant4Mode, AgreesWithTheReferenceShowers) {
  std::filesystem::path const showers = SHOWERBENCH_SOURCE_DIR "/engine/tests/data/geant4/showers";
  json const reference = json::parse(std::ifstream(showers / "testem3-flat+field+msc.json"));
  json request = reference.at("input");
  request["geometry"] = showers / request.at("geometry").get<std::string>();
  request["primaries"]["events"] = 24;
  json const deposits = result_in_mode(request).at("per_primary").at("deposit_by_material");
  for (char const* const name : {"Pb", "lAr"}) {
    EXPECT_TRUE(
        agree(deposits.at(name), reference.at("per_primary").at("deposit_by_material").at(name)));
  }
}

TEST_P(Geant4Mode, BendsTracksInAMap) {
  // Electrons of 100 MeV turn on a circle of 3.3 cm, and miss the slab 4 cm ahead.
  write("map.txt", "r z Br Bz\n0 -50 0 10\n0 50 0 10\n70 -50 0 10\n70 50 0 10\n");
  json patch = json::parse(R"({"primaries": {"position": [-14, 0, -0.5], "direction": [1, 0, 0.01]},
                               "field": {"map": "map.txt"}})");
  EXPECT_LT(deposit_of(result_in_mode(patch)).at("mean"), 1e-6);
  patch["field"]["scale"] = 0.1;
  EXPECT_GT(deposit_of(result_in_mode(patch)).at("mean"), 50);
}

INSTANTIATE_TEST_SUITE_P(Modes, Geant4Mode, testing::Values("g4", "cpu+g4"));

}  // namespace
}  // namespace shower
