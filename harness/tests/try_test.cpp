#include "tests/workspace.hpp"

namespace bench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// `bin/` holds both programs, which agree.
class Try : public Workspace {
 protected:
  Try() {
    write("in.json", R"({"geometry": "calo.gdml", "deposits": "hits.csv", "dose": "dose.mha",
        "primaries": {"particle": "e-", "energy": 100, "first_event": 7}})");
    patch("engine.json", R"({"most_events": 10000, "rates": {"g4": 10, "cpu+g4": 80, "gpu+g4": 900},
        "tallies": {"total_deposit": [90, 10], "escaped_energy": [10, 10],
                    "deposit_by_material": {"Pb": [90, 10]}, "deposit_by_volume": {"block": [90, 10]}},
        "check": {"counts": {"logical_volumes": 2, "touchables": 2, "sensitive_volumes": 0},
                  "bounds": {"world": {"low": [-9, -9, -9], "high": [9, 9, 9]}},
                  "time": {"setup": 0}, "search": {"complete": true}, "overlaps": []}})");
    write_engine("bin/shower-sim", "{}");
    write_geant4("{}");
  }

  void write_geant4(std::string const& changes) const {
    Json script = Json::parse(R"({"salt": "g4-", "info": {"modes": ["g4", "cpu+g4", "gpu+g4"]}})");
    script.merge_patch(Json::parse(changes));
    write_engine("bin/shower-g4", script.dump());
  }

  ProcessResult attempt(Words const& arguments = {"--no-plots"}, bool has_gpu = true) const {
    Command command{{SHOWERBENCH_PROGRAM, "try", "in.json", "--engine=bin/shower-sim"}, root};
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    command.environment = {{"LD_LIBRARY_PATH", FAKE_NVML_FOLDER}};
    if (!has_gpu) command.environment["CUDA_VISIBLE_DEVICES"] = "";
    return run_process(command);
  }

  Json answer(std::string const& verdict, std::string const& words, bool has_gpu = true) const {
    auto const process = attempt({"--no-plots", "--json"}, has_gpu);
    EXPECT_EQ(process.code, verdict == "disagrees" || verdict == "failed" ? 1 : 0) << process.log;
    Json found = Json::parse(process.output);
    EXPECT_EQ(found["verdict"], verdict);
    EXPECT_THAT(found["message"].get<std::string>(), HasSubstr(words));
    return found;
  }

  static Words statuses_in(Json const& answer) {
    return list_of(answer["modes"],
                   [](Json const& row) { return row["status"].get<std::string>(); });
  }
};

TEST_F(Try, EveryModeAgreesAndHasItsSpeedup) {
  Json const found = answer("agrees", "a difference of 1.5% would have shown");
  EXPECT_THAT(statuses_in(found), testing::Each("ok"));
  EXPECT_EQ(found["modes"][2]["mode"], "gpu");
  EXPECT_NEAR(found["modes"][2]["speedup_g4"].get<double>(), 500, 1e-6);
  EXPECT_THAT(attempt({"--no-plots", "--threads=3"}).output,
              HasSubstr("over Geant4 on the same 3 cores"));
}

TEST_F(Try, ModesThatNeedACardAreNotAvailableWithoutOne) {
  char const* const absent = "not-available";
  EXPECT_THAT(statuses_in(answer("agrees", "Agrees", false)),
              ElementsAre("ok", "ok", absent, absent, absent, "ok", absent));
}

TEST_F(Try, TheUsersFilesAreLeftAlone) {
  write("hits.csv", "mine");
  EXPECT_THAT(attempt().output, HasSubstr("Your files (deposits, dose) were not written"));
  EXPECT_EQ(read_file(root / "hits.csv", mebibyte), "mine");
  for (Json const& input : take_inputs()) EXPECT_TRUE(input.value("dose", Json()).empty());
}

TEST_F(Try, OnlyADifferenceBeyondToleranceAndChanceDisagrees) {
  write_geant4(R"({"tallies": {"deposit_by_material": {"Pb": [91.2, 10]}}})");
  answer("agrees", "Agrees");
  write_geant4(R"({"tallies": {"deposit_by_material": {"Pb": [92, 10]}}})");
  answer("disagrees", "cpu: material Pb: 90 against Geant4's 92");
}

TEST_F(Try, AnotherDigestDisagrees) {
  set_fault("calo/mixed", "other-digest");
  answer("disagrees", "mixed: its digest is not that of cpu");
  patch("in.json", R"({"run": {"precision": "single"}})");
  answer("agrees", "Agrees");
}

TEST_F(Try, WhatCannotBeToldNeverAgrees) {
  write_geant4(R"({"most_events": 20})");
  answer("undecided", "a sample of 20 events is too small");
  write_geant4(R"({"most_events": 50, "tallies": {"total_deposit": [90, 90]}})");
  answer("undecided", "would hide a difference of 44%");
  write_geant4(R"({"faults": {"calo/g4": "decline"}})");
  answer("undecided", "Geant4 did not run: the solid 'ring'");
  write_geant4("{}");
  patch("engine.json", R"({"tallies": {"total_deposit": [0, 0]}})");
  answer("undecided", "deposits nothing");
  patch("engine.json", R"({"tallies": {"total_deposit": [90, 10]}})");
  std::filesystem::remove(root / "bin/shower-g4");
  answer("undecided", "there is no shower-g4");
}

TEST_F(Try, ACrashFails) {
  set_fault("calo/gpu", "killed");
  answer("failed", "Failed: gpu: ");
}

TEST_F(Try, WhatOnlyGeant4TakesIsComparedInTheOffload) {
  set_fault("calo/cpu", "decline");
  EXPECT_THAT(
      statuses_in(answer("agrees", "Agrees")),
      ElementsAre("ok", "unsupported", "unsupported", "unsupported", "unsupported", "ok", "ok"));
}

TEST_F(Try, BadInputGetsTheEnginesMessage) {
  set_fault("calo/cpu", "refuse");
  set_fault("calo/g4", "decline");
  expect_refusal(attempt(), "calo.gdml:3: no world");
  write("in.json", "[]");
  expect_refusal(attempt(), "in.json: ");
}

TEST_F(Try, OverlapsAreReported) {
  patch("engine.json",
        R"({"check": {"overlaps": [{"mother": "world", "daughter": {"volume": "block"},
      "depth": 0.5, "point": [1, 2, 3]}]}})");
  EXPECT_THAT(attempt().output, HasSubstr("'block' pokes out of 'world' by 0.5 cm at (1, 2, 3)"));
}

TEST_F(Try, AFilesEventsAreRunInWholePasses) {
  write("in.json", R"({"geometry": "calo.gdml", "primaries": {"file": "top.hepmc3"}})");
  answer("agrees", "Agrees", false);
  Json const last = take_inputs().back()["primaries"];
  EXPECT_EQ(last["events"], 4);
  EXPECT_GT(last["passes"], 1);
}

TEST_F(Try, ALongSetUpIsWaitedForAndNamed) {
  write_program("bin/shower-g4",
                "test $1 = info && exec echo '{\"modes\": [\"g4\"]}'\nexec " FAKE_ENGINE " \"$@\"");
  patch("engine.json", R"({"microseconds": 400000})");
  auto const process = attempt({"--no-plots", "--seconds=0.1"}, false);
  EXPECT_THAT(process.output, HasSubstr("not 0.1: set-up alone took"));
  EXPECT_THAT(process.output, HasSubstr("Agrees"));
}

TEST_F(Try, TheRealEngineGetsABeamThatMeetsASmallTargetOffTheAxes) {
  Path const engine = Path(SHOWERBENCH_PROGRAM).parent_path() / "shower-sim";
  if (!std::filesystem::exists(engine)) GTEST_SKIP() << "needs shower-sim";
  write("far.gdml", R"(<gdml><solids>
      <box name="hall" x="4000" y="4000" z="4000"/><box name="brick" x="200" y="200" z="200"/>
    </solids><structure>
      <volume name="lead"><materialref ref="G4_Pb"/><solidref ref="brick"/></volume>
      <volume name="world"><materialref ref="G4_Galactic"/><solidref ref="hall"/>
        <physvol><volumeref ref="lead"/><position name="a" x="500" y="500" z="500"/></physvol>
        <physvol><volumeref ref="lead"/><position name="b" x="-500" y="-500" z="-500"/></physvol>
      </volume>
    </structure><setup name="Default" version="1"><world ref="world"/></setup></gdml>)");
  write("plots/try-far/far.json", "edited");
  std::filesystem::create_symlink(engine, root / "shower-sim");
  auto const process = showerbench(
      {"try", "far.gdml", "--engine=./shower-sim", "--seconds=0.1", "--threads=1", "--no-plots"});
  ASSERT_EQ(process.code, 0) << process.log;
  EXPECT_THAT(process.output, HasSubstr("edit plots/try-far/far-2.json"));
  auto const run = run_process({{engine, "run", "plots/try-far/far-2.json"}, root});
  EXPECT_GT(Json::parse(run.output)["per_primary"]["total_deposit"]["mean"], 50);
}

}  // namespace
}  // namespace bench
