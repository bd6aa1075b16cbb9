#include "tests/workspace.hpp"

namespace bench {
namespace {

using testing::HasSubstr;

class Tune : public Workspace {
 protected:
  Tune() { patch("engine.json", R"({"responds": true})"); }

  /// The fake engine spends no time, and with long trials none is stopped as too slow.
  ProcessResult tune(Words arguments = {}) const {
    arguments.insert(arguments.end(), {"alpha/gpu", "--engine", FAKE_ENGINE, "--seconds", "30"});
    return run_process(on_rig("tune", arguments));
  }

  Json stored() const { return read(file); }

  std::vector<Json> trials_that_are(std::string const& status) const {
    std::vector<Json> trials = stored()["trials"];
    std::erase_if(trials, [&](Json const& trial) { return trial["status"] != status; });
    return trials;
  }

  Path const file = "results/rig/tuning/alpha/gpu.json";
  Json const fastest = {{"track_slots", 10'000'000}, {"streams", 4}};
};

TEST_F(Tune, ClimbsFromBadSettingsToTheBestOfAFullSweep) {
  auto const process = tune({"--start", "track_slots=1000,primary_batch=1,streams=16", "--start",
                             "secondary_factor=0.01", "--sweep"});
  EXPECT_EQ(process.code, 0) << process.log;
  EXPECT_THAT(process.output, HasSubstr("100.0% of the best of the full sweep"));
  Json const tuning = stored();
  EXPECT_EQ(tuning["search"]["settings"], fastest);
  EXPECT_EQ(tuning["settings"], fastest);
  EXPECT_EQ(tuning["confirmation"]["pairs"], 6);
  EXPECT_NEAR(tuning["confirmation"]["speedup"], 1.1 * 1.1812, 1e-3);
  std::vector<Json> const trials = tuning["trials"];
  auto const count = [&](char const* stage) {
    return std::ranges::count_if(trials, [&](Json const& each) { return each["stage"] == stage; });
  };
  EXPECT_LT(count("search"), 50);
  EXPECT_GT(count("sweep"), 100);
}

TEST_F(Tune, RunUsesTheWinnerAndCheckKnowsOfIt) {
  Words const one = {"--filter", "alpha/gpu"};
  night(one);
  ASSERT_EQ(tune().code, 0);
  take_inputs();
  night(one);
  EXPECT_EQ(take_inputs().back()["run"]["streams"], 4);
  EXPECT_EQ(row("alpha/gpu")["settings"], fastest);
  EXPECT_THAT(verdict("alpha/gpu", "time")["message"].dump(), HasSubstr("the tuning went from"));

  night({"--filter", "alpha/gpu", "--no-tuning"});
  EXPECT_EQ(row("alpha/gpu")["settings"], Json::object());
  patch("problems/alpha.json", R"({"input": {"seed": 2}})");
  EXPECT_THAT(run(one).log, HasSubstr("another input, and is not used"));
  EXPECT_FALSE(take_inputs().back()["run"].contains("streams"));
}

TEST_F(Tune, RunTakesNoPhysicsFromTheFile) {
  tune();
  patch(file, R"({"settings": {"range_cut": 1}})");
  auto const process = run({"--filter", "alpha/gpu"});
  EXPECT_EQ(process.code, 0);
  EXPECT_THAT(process.log, HasSubstr("settings.range_cut: expected track_slots"));
  EXPECT_EQ(row("alpha/gpu")["settings"], Json::object());
}

TEST_F(Tune, SurvivesSettingsThatRunOutOfMemory) {
  set_fault("streams=1", "killed");
  EXPECT_EQ(tune({"--start", "track_slots=1e9"}).code, 0);
  EXPECT_EQ(stored()["settings"], fastest);
  auto const failed = trials_that_are("out-of-memory");
  EXPECT_THAT(failed.at(0)["message"].dump(), HasSubstr("run.track_slots: out of memory"));
  EXPECT_THAT(failed.back()["message"].dump(), HasSubstr("SIGKILL"));
}

TEST_F(Tune, StartsNoTrialThatWouldBeOverTheMemoryBudget) {
  EXPECT_EQ(tune({"--memory", "4"}).code, 0);
  EXPECT_EQ(stored()["settings"], Json({{"streams", 4}}));
  for (Json const& input : take_inputs()) {
    EXPECT_LE(input["run"].value("track_slots", 3e6) * input["run"].value("secondary_factor", 1.0),
              3e6);
  }
}

TEST_F(Tune, ReplacesDefaultsThatAreOverTheMemoryBudget) {
  EXPECT_EQ(tune({"--memory", "2"}).code, 0);
  EXPECT_EQ(stored()["settings"]["track_slots"], 1'000'000);
  EXPECT_TRUE(stored()["confirmation"].is_null());
  EXPECT_EQ(tune({"--memory", "0.1"}).code, 1);
}

TEST_F(Tune, KeepsTheDefaultsUnlessThePairsShowAGain) {
  // It wins the search by 1.7%, and a gain counts from 2%.
  EXPECT_EQ(tune({"--values", "track_slots=3.2e6,streams=2"}).code, 0);
  EXPECT_EQ(stored()["search"]["settings"], Json({{"track_slots", 3'200'000}}));
  EXPECT_EQ(stored()["confirmation"]["faster"], false);
  EXPECT_EQ(stored()["settings"], Json::object());
}

TEST_F(Tune, ResumesWithoutRepeatingATrial) {
  tune();
  auto const whole = take_inputs();
  std::filesystem::remove(root / file);
  set_fault("streams=4", "interrupt-harness");
  EXPECT_EQ(tune().code, 1);
  EXPECT_EQ(stored()["settings"], Json::object());
  auto inputs = take_inputs();
  inputs.pop_back();
  set_fault("streams=4", "");
  expect_refusal(tune({"--resume", "--memory", "9"}), "it was made with another --memory");
  EXPECT_EQ(tune({"--resume"}).code, 0);
  for (Json const& input : take_inputs()) inputs.push_back(input);
  EXPECT_EQ(inputs, whole);
  EXPECT_EQ(stored()["settings"], fastest);
}

TEST_F(Tune, EndsWithItsTimeBudget) {
  set_fault("streams=1", "hang");
  auto const process = tune({"--budget", "0.5"});
  EXPECT_THAT(process.log, HasSubstr("the time budget is spent"));
  EXPECT_EQ(stored()["finished"], false);
  EXPECT_FALSE(engine_survived());
}

TEST_F(Tune, RefusesAWinnerThatChangesTheDigest) {
  set_fault("streams=4", "other-digest");
  auto const process = tune();
  EXPECT_EQ(process.code, 1);
  EXPECT_THAT(process.log, HasSubstr("a fault of the engine"));
  EXPECT_FALSE(stored()["settings"].contains("streams"));
}

TEST_F(Tune, ShowsTheFastestPhysicsWithinAnErrorAndDoesNotApplyIt) {
  patch("engine.json", R"({"info": {"precisions": ["double", "single"]},
                           "single": {"rates": {"gpu": 8000}}})");
  EXPECT_THAT(tune({"--accuracy", "1"}).output, HasSubstr("fastest within 1.00%"));
  Json const accuracy = stored()["accuracy"];
  Json const point = accuracy["points"].at(accuracy["fastest"].get<int>());
  EXPECT_EQ(point["precision"], "single");
  EXPECT_EQ(point["range_cut"], 0.2);
  EXPECT_EQ(point["material"], "argon");
  EXPECT_NEAR(point["error"], -0.0065, 1e-9);
  EXPECT_NEAR(point["bound"], 0.0065 + 0.001 * std::sqrt(2), 1e-9);
  run({"--filter", "alpha/gpu"});
  Json const input = take_inputs().back();
  EXPECT_FALSE(input.contains("physics"));
  EXPECT_EQ(input["run"]["precision"], "double");
}

TEST_F(Tune, RefusesBadUsage) {
  expect_refusal(tune({"--start", "slots=3"}), "--start 'slots=3': expected track_slots");
  expect_refusal(tune({"--start", "streams=1.5"}), "expected a whole number from 1 to 64");
  expect_refusal(tune({"--start", "streams=1,2"}), "expected one value");
  expect_refusal(tune({"--values", "4"}), "expected NAME=VALUE");
  expect_refusal(tune({"--values", "threads=1,2"}), "does nothing in mode gpu");
  expect_refusal(run_process(on_rig("tune", {"alpha"})), "tune takes one case, and 2 match");
}

}  // namespace
}  // namespace bench
