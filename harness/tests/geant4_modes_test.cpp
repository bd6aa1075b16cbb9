#include "tests/workspace.hpp"

namespace bench {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// `rig` has the Geant4 modes too, and `bin/` holds both programs.
class Geant4Modes : public Workspace {
 protected:
  Geant4Modes() {
    patch("systems/rig.json", R"({"modes": ["cpu", "gpu", "g4", "cpu+g4", "gpu+g4"]})");
    patch("engine.json", R"({"rates": {"g4": 50, "cpu+g4": 80, "gpu+g4": 4000}})");
    write_engine("bin/shower-sim", "{}");
    write_geant4("{}");
  }

  void write_geant4(std::string const& changes) const {
    Json script = Json::parse(R"({"salt": "offload-",
        "info": {"modes": ["g4", "cpu+g4", "gpu+g4"], "geant4": "11.4.2"}})");
    script.merge_patch(Json::parse(changes));
    write_engine("bin/shower-g4", script.dump());
  }

  ProcessResult run_both(Words arguments = {"--filter", "alpha"}) const {
    arguments.insert(arguments.end(), {"--engine", "bin/shower-sim"});
    return run_process(on_rig("run", arguments));
  }
};

TEST_F(Geant4Modes, EveryModeHasItsSpeedupOverGeant4) {
  auto const process = run_both();
  ASSERT_EQ(process.code, 0) << process.log;
  for (auto const& [mode, factor] : std::map<std::string, double>{
           {"cpu", 2}, {"gpu", 100}, {"g4", 1}, {"cpu+g4", 1.6}, {"gpu+g4", 80}}) {
    EXPECT_NEAR(row("alpha/" + mode)["speedup_g4"].get<double>(), factor, 1e-9) << mode;
    EXPECT_EQ(row("alpha/" + mode)["speedup_g4_cores"], 1) << mode;
  }
  EXPECT_NEAR(row("alpha/g4")["speedup"].get<double>(), 0.5, 1e-9);
  EXPECT_THAT(process.output, HasSubstr("Geant4 11.4.2"));
  EXPECT_THAT(process.output, HasSubstr("80.0x ± 0.0% over 1 core"));
}

TEST_F(Geant4Modes, DigestsAreComparedWithinAFamily) {
  EXPECT_EQ(run_both().code, 0);
  EXPECT_EQ(row("alpha/gpu")["digest"], "of-4");
  EXPECT_EQ(row("alpha/gpu+g4")["digest"], "offload-4");
  EXPECT_TRUE(row("alpha/g4").at("digest").is_null());
  date_back();

  set_fault("alpha/g4", "unstable-digest");
  set_fault("alpha/gpu+g4", "other-digest");
  EXPECT_EQ(run_both().code, 1);
  EXPECT_EQ(row("alpha/g4")["status"], "ok");
  EXPECT_EQ(summary()["digests_agree"], false);
  EXPECT_THAT(bad_verdicts({"check"}), ElementsAre("alpha/gpu+g4 physics modes-differ"));
}

TEST_F(Geant4Modes, Geant4AloneIsJudgedByItsTallies) {
  auto const physics_with = [&](std::string const& changes) {
    write_geant4(changes);
    run_both({"--filter", "alpha/g4"});
    date_back();
    return verdict("alpha/g4", "physics")["verdict"];
  };
  EXPECT_EQ(physics_with("{}"), "new");
  EXPECT_EQ(physics_with("{}"), "identical");
  EXPECT_EQ(physics_with(R"({"deposit": 10.01})"), "compatible");
  EXPECT_EQ(physics_with(R"({"deposit": 10.5})"), "incompatible");
}

TEST_F(Geant4Modes, WithoutTheProgramOrAModeTheyAreUnsupported) {
  write_geant4(R"({"info": {"modes": ["g4", "cpu+g4"]}})");
  run_both();
  EXPECT_EQ(row("alpha/gpu+g4")["message"], "this build of shower-g4 has no gpu+g4 mode");
  date_back();

  std::filesystem::remove(root / "bin/shower-g4");
  auto const process = run_both({});
  EXPECT_EQ(process.code, 0);
  EXPECT_THAT(statuses(), Contains("beta/cpu+g4 unsupported"));
  EXPECT_THAT(process.output, HasSubstr("and 5 more: unsupported: there is no shower-g4 beside"));
  EXPECT_TRUE(row("alpha/gpu").at("speedup_g4").is_null());
}

TEST_F(Geant4Modes, HadronsRunOnlyThere) {
  patch("problems/alpha.json", R"({"input": {"physics": {"hadronic": "FTFP_BERT"}}})");
  EXPECT_EQ(run_both().code, 0);
  EXPECT_THAT(statuses(),
              ElementsAre("alpha/cpu unsupported", "alpha/gpu unsupported", "alpha/g4 ok",
                          "alpha/cpu+g4 ok", "alpha/gpu+g4 ok", "alpha/ceiling ok"));
}

TEST_F(Geant4Modes, HadronsHaveTheirCeilingBesideTheSpeedups) {
  patch("problems/alpha.json", R"({"input": {"physics": {"hadronic": "FTFP_BERT"}}})");
  auto const process = run_both({"--filter", "alpha/g4", "--filter", "alpha/ceiling"});
  ASSERT_EQ(process.code, 0) << process.log;
  Json const run = take_inputs().back()["run"];
  EXPECT_EQ(run["mode"], "cpu+g4");
  EXPECT_EQ(run["ceiling"], true);
  EXPECT_NEAR(row("alpha/ceiling")["speedup_g4"].get<double>(), 1.6, 1e-9);
  EXPECT_TRUE(row("alpha/ceiling").at("digest").is_null());
  EXPECT_THAT(process.output, testing::ContainsRegex("ceiling .* 1.6"));
}

TEST_F(Geant4Modes, QuickSuiteHasThemOnlyWhereAProblemAsks) {
  auto const count = [&] {
    auto const process = run_process(on_rig("list", {"--suite", "quick", "--json"}));
    return Json::parse(process.output)["cases"].size();
  };
  EXPECT_EQ(count(), 2U);
  patch("problems/alpha.json", R"({"quick_with_geant4": true})");
  EXPECT_EQ(count(), 5U);
}

TEST_F(Geant4Modes, GpuGetsWholeEventsExceptInTheDigestRun) {
  run_both({"--filter", "alpha/gpu+g4"});
  auto const inputs = take_inputs();
  ASSERT_THAT(inputs, testing::Not(IsEmpty()));
  EXPECT_EQ(inputs.front()["primaries"]["per_event"], 1);
  EXPECT_EQ(inputs.back()["primaries"]["per_event"], 50);
  EXPECT_EQ(row("alpha/gpu+g4")["primaries"], 50 * inputs.back()["primaries"]["events"].get<int>());
}

}  // namespace
}  // namespace bench
