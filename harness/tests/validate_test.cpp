#include <cmath>
#include <random>
#include <set>

#include "tests/workspace.hpp"
#include "validation/reference.hpp"
#include "validation/trial.hpp"

namespace bench {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// The problem `trials/slabs.json`, on which both programs in `bin/` start with the same tallies.
/// Each is `[mean, rms]`; a million primaries on each side make a difference's error 0.0014 rms.
class Validating : public Workspace {
 protected:
  Validating() {
    write("trials/slabs.gdml", "<gdml/>");
    write("trials/slabs.json", R"({"format": 1, "geometry": "slabs.gdml", "profiles": ["layer_*"],
        "input": {"primaries": {"particle": "e-", "energy": 110}},
        "primaries": {"engine": 1000000, "geant4": 1000000}})");
    patch("engine.json", R"({"rates": {"g4": 1, "cpu+g4": 1}, "tallies": {
        "total_deposit": [100, 1], "escaped_energy": [10, 1],
        "deposit_by_material": {"lead": [80, 1], "argon": [19.9, 1], "air": [0.1, 0.01]},
        "deposit_by_volume": {"layer_2": [70, 1], "layer_10": [10, 1], "tank": [19.9, 1]}}})");
    set_tallies("{}");
    write_engine("bin/shower-g4", R"({"info": {"modes": ["g4", "cpu+g4"], "geant4": "11.4.2"}})");
  }

  /// The engine's, as changes to Geant4's.
  void set_tallies(std::string const& changes) const {
    write_engine("bin/shower-sim", R"({"tallies": )" + changes + "}");
  }

  ProcessResult validate(Words arguments = {}) const {
    arguments.insert(arguments.begin(), {"validate", "--problems", "trials", "--engine",
                                         "bin/shower-sim", "--threads", "2"});
    return showerbench(arguments);
  }

  Json finding(Words arguments = {}) const {
    arguments.emplace_back("--json");
    return Json::parse(validate(arguments).output).at("problems").at(0);
  }

  /// `QUANTITY NAME` of each disagreement. The exit code must agree.
  Words disagreements(std::string const& changes) const {
    set_tallies(changes);
    auto const process = validate({"--json"});
    Json const comparisons = Json::parse(process.output).at("problems").at(0).at("comparisons");
    Words found;
    for (Json const& each : comparisons) {
      if (each.at("agrees") == true) continue;
      std::string const quantity = each.at("quantity");
      found.push_back(each["name"].is_null() ? quantity
                                             : quantity + " " + each["name"].get<std::string>());
    }
    EXPECT_EQ(process.code, found.empty() ? 0 : 1) << process.log;
    return found;
  }

  std::set<std::string> modes_run() const {
    std::set<std::string> modes;
    for (Json const& input : take_inputs()) modes.insert(input["run"]["mode"].get<std::string>());
    return modes;
  }
};

TEST_F(Validating, MaterialMayDifferByOnePercent) {
  EXPECT_THAT(disagreements(R"({"deposit_by_material": {"lead": [80.79, 1]}})"), IsEmpty());
  EXPECT_THAT(disagreements(R"({"deposit_by_material": {"lead": [80.801, 1]}})"),
              ElementsAre("material lead"));
  EXPECT_THAT(disagreements(R"({"deposit_by_material": {"argon": null}})"),
              ElementsAre("material argon"));
}

TEST_F(Validating, SlowPrimariesGetTwoPercent) {
  patch("trials/slabs.json", R"({"input": {"primaries": {"energy": 0.49}}})");
  EXPECT_THAT(disagreements(R"({"deposit_by_material": {"lead": [78.5, 1]}})"), IsEmpty());
  EXPECT_THAT(disagreements(R"({"deposit_by_material": {"lead": [78.3, 1]}})"),
              ElementsAre("material lead"));
}

TEST_F(Validating, EachListAndBeamIsAProblemWithItsOwnResult) {
  patch("engine.json", R"({"info": {"physics_lists": ["basic", "precise"]}})");
  patch("trials/slabs.json", R"({"input": {"primaries": {"energy": 0.1}}})");
  validate({"--store"});
  patch("trials/slabs.json", R"({"format": 2, "primaries": {"engine": null, "geant4": null,
      "basic": {"engine": 1000000, "geant4": 1000000},
      "precise": {"engine": 1000000, "geant4": 1000000}}})");
  take_inputs();
  EXPECT_EQ(validate({"--store"}).output,
            "trials/geant4/slabs.json\ntrials/geant4/slabs+precise.json\n");
  for (Json const& input : take_inputs()) EXPECT_EQ(input["physics"]["list"], "precise");

  set_tallies(R"({"deposit_by_material": {"lead": [78.8, 1]}})");
  EXPECT_EQ(validate({"--list", "basic"}).code, 0);
  EXPECT_THAT(validate().output, HasSubstr("slabs+precise: material lead"));
  patch("trials/slabs.json", R"({"tolerance": 0.02})");
  EXPECT_EQ(validate().code, 0);

  patch("trials/slabs.json", R"({"beams": {"low": {}, "high": {"energy": 7}}})");
  take_inputs();
  EXPECT_EQ(finding({"--filter", "*high+precise"})["name"], "slabs-high+precise");
  EXPECT_EQ(take_inputs().at(0)["primaries"]["energy"], 7);
  patch("trials/slabs.json", R"({"primaries": {"basic": null}})");
  expect_refusal(validate({"--list", "basic"}), "no basic problem there");
}

TEST_F(Validating, MaterialCountsOnceEitherSideGivesItItsShare) {
  EXPECT_THAT(disagreements(R"({"deposit_by_material": {"air": [0.19, 0.01]}})"), IsEmpty());
  EXPECT_THAT(disagreements(R"({"deposit_by_material": {"foam": [0.21, 0.01]}})"),
              ElementsAre("material foam"));
}

TEST_F(Validating, EachOtherQuantityCanDisagreeAlone) {
  EXPECT_THAT(disagreements(R"({"total_deposit": [101.1, 1]})"), ElementsAre("total"));
  EXPECT_THAT(disagreements(R"({"escaped_energy": [10.3, 1]})"), ElementsAre("escaped"));
  EXPECT_THAT(disagreements(R"({"deposit_by_material": {"lead": [80, 1.2]}})"),
              ElementsAre("resolution lead"));
  EXPECT_THAT(disagreements(R"({"deposit_by_volume": {"tank": [20.5, 1]}})"),
              ElementsAre("volume tank"));
  EXPECT_THAT(
      disagreements(R"({"deposit_by_volume": {"layer_2": [68, 1], "layer_10": [10.8, 1]}})"),
      ElementsAre("profile layer_2", "profile layer_10"));
}

TEST_F(Validating, SmallSampleIsAllowedItsErrorsAndCalledImprecise) {
  set_tallies(R"({"deposit_by_material": {"argon": [20.2, 1]}})");
  auto const process = validate({"--fraction", "1e-4"});
  EXPECT_EQ(process.code, 0);
  EXPECT_THAT(process.output, AllOf(HasSubstr("agrees, imprecise"), HasSubstr("+1.51 ± 0.71")));
  set_tallies(R"({"deposit_by_material": {"argon": [20.4, 1]}})");
  EXPECT_EQ(validate({"--fraction", "1e-4"}).code, 1);
}

TEST_F(Validating, TableAndMarkdownNameTheDisagreement) {
  set_tallies(R"({"deposit_by_material": {"lead": [84, 1.05]}})");
  auto const process = validate({"--markdown", "out/table.md", "--output", "out/data.json"});
  EXPECT_THAT(process.output, HasSubstr("slabs: material lead: 84 against Geant4's 80;"));
  EXPECT_THAT(read_file(root / "out/table.md", mebibyte),
              HasSubstr(R"(| slabs | disagrees | lead | 80.0 | \! +5.00 ± 0.00 |)"));
  EXPECT_EQ(read("out/data.json")["passes"], false);
}

TEST_F(Validating, OptionsReachTheEngineAndBatchesHaveTheirOwnSeeds) {
  validate({"--scale", "compt=1.05", "--mode", "gpu"});
  std::set<int> seeds;
  for (Json const& input : take_inputs()) {
    bool const is_engine = input["run"]["mode"] == "gpu";
    EXPECT_EQ(input.value("physics", Json()),
              Json::parse(is_engine ? R"({"cross_section_scale": {"compt": 1.05}})" : "null"));
    if (is_engine) seeds.insert(input["seed"].get<int>());
  }
  EXPECT_EQ(seeds.size(), 16U);
  EXPECT_EQ(finding({"--mode", "cpu+g4"})["status"], "agrees");
  EXPECT_THAT(modes_run(), ElementsAre("cpu+g4", "g4"));
}

TEST_F(Validating, StoringNeedsNoEngineAndAStoredResultNoGeant4) {
  std::filesystem::remove(root / "bin/shower-sim");
  EXPECT_EQ(validate({"--store"}).output, "trials/geant4/slabs.json\n");
  EXPECT_THAT(modes_run(), ElementsAre("g4"));
  set_tallies("{}");
  EXPECT_EQ(finding({"--fresh"})["stored"], false);

  std::filesystem::remove(root / "bin/shower-g4");
  EXPECT_EQ(finding()["geant4"], "11.4.2");
  EXPECT_THAT(disagreements(R"({"deposit_by_material": {"lead": [80, 1.2], "argon": [21, 1.05]}})"),
              ElementsAre("material argon", "resolution lead"));
  expect_refusal(validate({"--fresh"}), "there is no shower-g4");
}

TEST_F(Validating, StoringRenewsOnlyWhatIsStaleSmallOrDamaged) {
  auto const renews = [&](Words arguments = {}) {
    arguments.emplace_back("--store");
    EXPECT_EQ(validate(arguments).code, 0);
    return !take_inputs().empty();
  };
  EXPECT_TRUE(renews({"--fraction", "0.1"}));
  EXPECT_TRUE(renews());
  EXPECT_FALSE(renews());
  EXPECT_TRUE(renews({"--fresh"}));
  write("trials/slabs.gdml", "<gdml></gdml>");
  expect_refusal(validate(), "trials/geant4/slabs.json: input_sha256: the problem's input or");
  EXPECT_TRUE(renews());
  patch("trials/geant4/slabs.json", R"({"format": 2})");
  expect_refusal(validate(), "slabs.json: format");
  EXPECT_TRUE(renews());
}

TEST_F(Validating, NothingComparedIsNoPass) {
  std::filesystem::remove(root / "bin/shower-g4");
  auto const process = validate();
  EXPECT_EQ(process.code, 1);
  EXPECT_THAT(process.output, HasSubstr("slabs: skipped: no Geant4 result is stored"));
}

TEST_F(Validating, FailureCostsOnlyItsProblem) {
  write("trials/tubes.gdml", "<gdml/>");
  write("trials/tubes.json", read("trials/slabs.json").dump());
  patch("trials/tubes.json", R"({"geometry": "tubes.gdml"})");
  set_fault("slabs/g4", "crash");
  auto const stored = validate({"--store"});
  EXPECT_EQ(stored.code, 1);
  EXPECT_EQ(stored.output, "trials/geant4/tubes.json\n");
  auto const crashed = validate();
  EXPECT_EQ(crashed.code, 1);
  EXPECT_THAT(crashed.output, HasSubstr("1 problem in agreement, 1 problem failed"));
  set_fault("slabs/g4", "refuse");
  auto const refused = validate();
  EXPECT_EQ(refused.code, 2);
  EXPECT_THAT(refused.output, AllOf(HasSubstr("no world"), Not(HasSubstr(root.string()))));
}

TEST_F(Validating, BadInputIsNamed) {
  expect_refusal(validate({"--scale", "phot"}), "expected PROCESS=FACTOR");
  expect_refusal(validate({"--scale", "phot=nan"}), "expected PROCESS=FACTOR");
  expect_refusal(validate({"--scale", "phot=2", "--mode", "cpu+g4"}), "does not go with");
  expect_refusal(validate({"--scale", "phot=2", "--store"}), "excludes");
  expect_refusal(validate({"--mode", "gpu+g4"}), "has no gpu+g4 mode");
  expect_refusal(validate({"--filter", "cubes"}), "matches no problem");
  patch("trials/slabs.json", R"({"profiles": ["ring_*"]})");
  EXPECT_EQ(validate().code, 2);
  EXPECT_THAT(finding()["message"].dump(), HasSubstr("'ring_*' matches no volume"));
  patch("trials/slabs.json", R"({"geometry": "absent.gdml"})");
  expect_refusal(validate(), "slabs.json: absent.gdml was not found");
  patch("trials/slabs.json", R"({"input": {"primaries": {"events": 5}}})");
  expect_refusal(validate(), "input.primaries.events: the harness sets this key");
}

TEST(Shipped, ValidationProblemsHaveTheirGeometryAndNoStaleResult) {
  Path const folder = Path(SHOWERBENCH_SOURCE_DIR) / "problems/validation";
  for (Trial const& trial : load_trials(folder, {})) {
    if (trial.problem.outside) continue;
    GeometryLookup const geometry = find_geometry(trial.problem, {});
    ASSERT_TRUE(geometry.file) << geometry.message;
    Path const file = folder / "geant4" / (trial.problem.name + ".json");
    EXPECT_NO_THROW(load_reference(file, geometry)) << file;
  }
}

/// An exponential distribution has a mean and a spread of 1, and a long tail.
TEST(Pooling, ErrorsMatchTheScatterOfRepeatedExperiments) {
  constexpr int experiments = 400;
  constexpr int size = 200;
  std::mt19937 generator(1);
  double mean_pulls = 0;
  double rms_pulls = 0;
  for (int experiment = 0; experiment < experiments; ++experiment) {
    std::vector<Scores> batches(16, Scores{size});
    for (Scores& batch : batches) {
      double sum = 0;
      double squares = 0;
      for (int primary = 0; primary < size; ++primary) {
        double const deposit = std::exponential_distribution()(generator);
        sum += deposit;
        squares += deposit * deposit;
      }
      double const mean = sum / size;
      batch.total_deposit = {mean, std::sqrt((squares / size - mean * mean) / (size - 1))};
    }
    Scores const all = pool(batches);
    Score const& total = all.total_deposit;
    mean_pulls += std::pow((total.mean - 1) / total.sem, 2);
    rms_pulls += std::pow((all.rms(total) - 1) / total.rms_sem.value(), 2);
  }
  EXPECT_NEAR(std::sqrt(mean_pulls / experiments), 1, 0.15);
  EXPECT_NEAR(std::sqrt(rms_pulls / experiments), 1, 0.2);
}

TEST_F(Validating, OnlyTheEngineGetsThePrecisionAndTheNavigator) {
  expect_refusal(validate({"--precision", "single"}), "has no single precision");
  patch("engine.json",
        R"({"info": {"navigators": ["solids", "surfaces"], "precisions": ["double", "single"]},
      "surfaces": {"faults": {"slabs/cpu,surfaces": "decline"}}})");
  EXPECT_THAT(validate({"--precision", "single"}).output,
              HasSubstr("Mode cpu,single: 1 problem in agreement"));
  for (Json const& input : take_inputs()) {
    EXPECT_EQ(input["run"].value("precision", "") == "single", input["run"]["mode"] == "cpu");
  }
  Json const declined = finding({"--navigator", "surfaces"});
  EXPECT_EQ(declined["status"], "skipped");
  EXPECT_THAT(declined["message"].get<std::string>(), HasSubstr("'ring'"));
}

}  // namespace
}  // namespace bench
