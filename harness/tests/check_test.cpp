#include "results/run_folder.hpp"
#include "support/dates.hpp"
#include "tests/workspace.hpp"

namespace bench {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

class Checking : public Workspace {
 protected:
  Checking() : first(night()) {}

  /// The next night, with another commit that makes this change to the engine.
  Path night_with(std::string const& changes) {
    patch("engine.json", changes);
    patch("engine.json",
          Json{{"info", {{"build", {{"commit", "c" + std::to_string(nights + 1)}}}}}}.dump());
    return night();
  }

  Words bad() const { return bad_verdicts({"check"}); }

  Path first;
};

TEST_F(Checking, SameBuildIsQuiet) {
  EXPECT_EQ(verdict("alpha/gpu", "time")["verdict"], "new");
  EXPECT_THAT(bad_verdicts({"compare", first, night()}), IsEmpty());
  EXPECT_EQ(verdict("alpha/gpu", "physics")["verdict"], "identical");
  auto const quiet = showerbench({"check", "--quiet"});
  EXPECT_EQ(quiet.code, 0);
  EXPECT_EQ(quiet.output + quiet.log, "");
}

TEST_F(Checking, SlowdownStaysBadSinceItsCommitUntilItIsAccepted) {
  Path const second = night_with(R"({"rates": {"gpu": 2500}})");
  auto const both =
      ElementsAre("alpha/gpu time slower-unconfirmed", "beta/gpu time slower-unconfirmed");
  EXPECT_THAT(bad_verdicts({"compare", first, second}), both);
  night_with("{}");
  EXPECT_THAT(bad(), both);
  Json const time = verdict("alpha/gpu", "time");
  EXPECT_NEAR(time["ratio"].get<double>(), 2, 1e-9);
  EXPECT_EQ(time["since"]["commit"], "c2");
  EXPECT_EQ(time["baseline"]["commit"], "abc");

  EXPECT_EQ(showerbench({"accept", "--filter", "alpha/gpu", "--reason", "finer steps"}).code, 0);
  EXPECT_EQ(verdict("alpha/gpu", "time")["verdict"], "accepted");
  night();
  EXPECT_THAT(bad(), ElementsAre("beta/gpu time slower-unconfirmed"));
  EXPECT_THAT(showerbench({"history"}).output, HasSubstr("for 1 case: finer steps"));
}

TEST_F(Checking, SpeedupBecomesTheBaseline) {
  night_with(R"({"rates": {"cpu": 150}})");
  EXPECT_EQ(verdict("beta/cpu", "time")["verdict"], "faster");
  night();
  night_with(R"({"rates": {"cpu": 100}})");
  EXPECT_THAT(bad(),
              ElementsAre("alpha/cpu time slower-unconfirmed", "beta/cpu time slower-unconfirmed"));
}

TEST_F(Checking, ChangedInputOrHardwareIsNamedAndNotTimed) {
  patch("problems/alpha.json", R"({"input": {"primaries": {"energy": 20}}})");
  patch(night_with(R"({"rates": {"gpu": 2500}})") / "summary.json",
        R"({"detected": {"gpus": [{"name": "Old GPU"}]}})");
  EXPECT_THAT(bad(), IsEmpty());
  EXPECT_EQ(verdict("alpha/gpu", "time")["verdict"], "input-changed");
  EXPECT_EQ(verdict("alpha/gpu", "physics")["verdict"], "input-changed");
  Json const time = verdict("beta/gpu", "time");
  EXPECT_EQ(time["verdict"], "hardware-changed");
  EXPECT_THAT(time["message"].dump(), HasSubstr("Old GPU"));
  EXPECT_TRUE(time.at("ratio").is_null());
  EXPECT_EQ(verdict("beta/gpu", "physics")["verdict"], "identical");
}

TEST_F(Checking, SmallChangesOfPhysicsCannotAddUpUnseen) {
  night_with(R"({"salt": "b", "deposit": 10.04})");
  EXPECT_EQ(verdict("alpha/cpu", "physics")["verdict"], "compatible");
  night();
  EXPECT_EQ(verdict("alpha/cpu", "physics")["verdict"], "identical");
  night_with(R"({"salt": "c", "deposit": 10.08})");
  night_with(R"({"salt": "d"})");
  Json const physics = verdict("alpha/cpu", "physics");
  EXPECT_EQ(physics["verdict"], "incompatible");
  EXPECT_NEAR(physics["ratio"].get<double>(), 1.008, 1e-9);
  EXPECT_EQ(physics["since"]["commit"], "c4");
  EXPECT_EQ(physics["baseline"]["commit"], "c2");
  EXPECT_EQ(showerbench({"accept", "--reason", "new tables"}).code, 0);
  night();
  EXPECT_THAT(bad(), IsEmpty());
}

using CheckingFromNothing = Workspace;

TEST_F(CheckingFromNothing, ShortFirstRunDoesNotBlurThePhysics) {
  patch("engine.json", R"({"sem": 0.2})");
  night({"--seconds", "0.2"});
  patch("engine.json", R"({"sem": 0.01})");
  night();
  patch("engine.json", R"({"salt": "b", "deposit": 9.5})");
  for (int again = 0; again < 2; ++again) {
    night();
    EXPECT_EQ(verdict("alpha/cpu", "physics")["verdict"], "incompatible");
  }
}

TEST_F(CheckingFromNothing, NoRunAtAllRaisesTheAlarm) {
  EXPECT_EQ(showerbench({"check", "--on-bad", "tee alarm"}).code, 2);
  EXPECT_THAT(read_file(root / "alarm", mebibyte), HasSubstr("results"));
}

TEST_F(Checking, TallyThatWasZeroIsCompared) {
  night_with(R"({"salt": "b", "escaped": 5, "info": {"build": {"dirty": true}}})");
  Json const physics = verdict("alpha/cpu", "physics");
  EXPECT_EQ(physics["verdict"], "incompatible");
  EXPECT_TRUE(physics.at("ratio").is_null());
  EXPECT_THAT(showerbench({"check"}).output, HasSubstr("(commit c2-dirty)"));
}

TEST_F(Checking, SpeedFromWrongPhysicsIsNoBaseline) {
  night_with(R"({"salt": "b", "deposit": 7, "rates": {"cpu": 130}})");
  night();
  night_with(R"({"salt": null, "deposit": null, "rates": {"cpu": 100}})");
  EXPECT_THAT(bad(), IsEmpty());
}

TEST_F(Checking, DoubtfulSlowdownIsNamedAndKeptOutOfTheBaseline) {
  for (std::string const rate : {"104", "100", "86", "86", "86"}) {
    patch("engine.json", R"({"rates": {"cpu": )" + rate + "}}");
    night({"--filter", "alpha/cpu"});
  }
  Json const time = verdict("alpha/cpu", "time");
  EXPECT_EQ(time["verdict"], "suspect");
  EXPECT_NEAR(time["ratio"].get<double>(), std::cbrt(100 * 104 * 100) / 86, 1e-9);
}

TEST_F(Checking, RunOfAnotherEngineDropsNoCase) {
  run_process(on_rig(
      "run", {"--adapter", "google-benchmark", "--engine", FAKE_BENCHMARKS, "--seconds", "0.1"}));
  EXPECT_EQ(runs().size(), 2U);
  EXPECT_THAT(bad(), ElementsAre("broken/cpu completion failed"));
}

TEST_F(Checking, UnsoundPhysicsAndFailuresCannotBeAccepted) {
  night_with(
      R"({"faults": {"alpha/cpu": "unbalanced", "alpha/gpu": "loopers", "beta/gpu": "refuse"}})");
  EXPECT_EQ(showerbench({"accept", "--reason", "hope"}).code, 1);
  EXPECT_THAT(bad(), ElementsAre("alpha/cpu physics unbalanced", "alpha/gpu physics lost-tracks",
                                 "beta/gpu completion failed"));
  patch("problems/alpha.json", R"({"max_lost_tracks": 2})");
  night_with(R"({"faults": {"alpha/cpu": null, "beta/gpu": "other-digest"}, "salt": "b"})");
  EXPECT_THAT(bad(), ElementsAre("beta/gpu physics modes-differ"));
}

TEST_F(Checking, CaseThatGoesAwayIsBadUnlessItWasFilteredOut) {
  night({"--filter", "*/cpu"});
  EXPECT_THAT(bad(), IsEmpty());
  std::filesystem::remove(root / "problems/alpha.gdml");
  std::filesystem::remove(root / "problems/beta.json");
  night();
  EXPECT_THAT(bad(), ElementsAre("alpha/cpu completion missing", "alpha/gpu completion missing",
                                 "beta/cpu completion dropped", "beta/gpu completion dropped"));
}

TEST_F(Checking, JumpInRegistersOrSpillsIsNamedAndStaysBesideASlowdown) {
  auto const kernels = [&](int registers, int local_bytes, char const* architecture = "sm_90") {
    Json const step = {{"name", "step"},
                       {"registers", registers},
                       {"local_bytes", local_bytes},
                       {"occupancy", 0.25}};
    night_with(Json{{"system", {{"device", {{"architecture", architecture}}}, {"kernels", {step}}}}}
                   .dump());
    return verdict("alpha/gpu", "kernels");
  };
  EXPECT_EQ(kernels(96, 0)["verdict"], "not-measured");
  EXPECT_EQ(kernels(98, 0)["verdict"], "unchanged");
  EXPECT_EQ(kernels(128, 0)["message"], "step went from 98 to 128 registers");
  EXPECT_THAT(showerbench({"check"}).output,
              HasSubstr("beta/gpu: kernels more-registers: step went"));
  EXPECT_THAT(bad(), IsEmpty());
  EXPECT_EQ(kernels(64, 0, "sm_80")["verdict"], "hardware-changed");

  patch("engine.json", R"({"rates": {"gpu": 2500}})");
  kernels(64, 8, "sm_80");
  EXPECT_EQ(kernels(64, 8, "sm_80")["verdict"], "more-spills");
  EXPECT_THAT(showerbench({"check", "--quiet"}).output,
              HasSubstr("step went from 0 to 8 bytes of spills"));
}

TEST_F(Checking, MemoryMustGrowByATenthAndSixteenMebibytes) {
  night_with(R"({"memory": 5000})");
  EXPECT_THAT(bad(), IsEmpty());
  night_with(R"({"memory": 30000000})");
  EXPECT_EQ(verdict("beta/gpu", "memory")["verdict"], "larger");
  EXPECT_EQ(bad().size(), 4U);
}

TEST_F(Checking, StaleOrUnfinishedRunIsBad) {
  patch(first / "summary.json",
        Json{{"started", format_date(std::time(nullptr) - 50 * 3600L)}}.dump());
  EXPECT_THAT(bad(), ElementsAre(StartsWith("the newest run is stale: it started 50.0 hours")));
  EXPECT_THAT(bad_verdicts({"check", "--max-age", "51"}), IsEmpty());
  night_with(R"({"faults": {"beta/gpu": "interrupt-harness"}})");
  EXPECT_THAT(bad(), ElementsAre("beta/gpu completion unfinished"));
}

TEST_F(Checking, DamagedFileIsNamedAndTheRestAreRead) {
  write(night() / "summary.json", "{\"format\": 1, \"ca");
  write(first / "cases/beta/cpu.json", "");
  Path const newest = night_with(R"({"rates": {"cpu": 50}})");
  EXPECT_THAT(showerbench({"check"}).log, AllOf(HasSubstr("100002Z/summary.json: not JSON"),
                                                HasSubstr("beta/cpu.json: not JSON")));
  EXPECT_EQ(bad().size(), 2U);
  write(newest / "summary.json", "[]");
  EXPECT_THAT(bad(), testing::Contains("the newest run cannot be read"));
}

TEST_F(Checking, HistoryFindsTheCommitOfAStep) {
  night();
  night();
  night_with(R"({"rates": {"gpu": 4000}, "salt": "b"})");
  night();
  Json const system =
      Json::parse(showerbench({"history", "--json", "--filter", "beta/gpu"}).output)["systems"][0];
  Json const changes = system["cases"].at(0)["changes"];
  ASSERT_EQ(changes.size(), 2U);
  EXPECT_EQ(changes[0]["kind"], "physics");
  EXPECT_EQ(changes[1]["kind"], "time");
  EXPECT_NEAR(changes[1]["ratio"].get<double>(), 1.25, 1e-9);
  EXPECT_EQ(system["runs"][changes[1]["run"].get<int>()]["commit"], "c4");
}

TEST_F(Checking, NamesStayTextInJunitMarkdownAndTheAlarm) {
  add_problem("<script>\"a\" b|=1+1");
  set_fault("<script>\"a\" b|=1+1/cpu", "refuse");
  night();
  EXPECT_EQ(showerbench({"check", "--junit", "out/v.xml", "--markdown", "v.md", "--on-bad",
                         "tee 'mail box'"})
                .code,
            1);
  EXPECT_THAT(
      read_file(root / "out/v.xml", mebibyte),
      AllOf(
          HasSubstr(R"(tests="25" failures="1")"), Not(HasSubstr("<script")),
          HasSubstr(
              R"(classname="&#60;script&#62;&#34;a&#34; b|=1+1/cpu" name="completion"><failure)")));
  std::string const markdown = read_file(root / "v.md", mebibyte);
  EXPECT_THAT(markdown, HasSubstr(R"(| \<script\>"a" b\|=1+1/cpu | completion | failed |)"));
  EXPECT_EQ(read_file(root / "mail box", mebibyte), markdown);
  expect_refusal(showerbench({"check", "--on-bad", "cat | mail"}), "it needs a shell");
}

TEST_F(Checking, ShippedRunShowsWhatIsDoneToACopyOfIt) {
  Path const shipped = runs_in(SHOWERBENCH_SOURCE_DIR "/results/h200").at(0);
  std::filesystem::copy(shipped, root / "copy", std::filesystem::copy_options::recursive);
  Json summary = Json::parse(read_file(shipped / "summary.json", mebibyte));
  for (Json& row : summary["cases"]) {
    if (row["navigator"] != "solids" || row["precision"] != "double" || row["mode"] != "gpu")
      continue;
    if (row["problem"] == "testem15+field+msc") {
      for (Json& rate : row["rates"]) rate = rate.get<double>() / 2;
    }
    if (row["problem"] == "testem3-flat+msc")
      row.update({{"status", "failed"}, {"message", "it broke"}});
  }
  write_atomically(root / "copy/summary.json", summary.dump());
  EXPECT_THAT(bad_verdicts({"compare", shipped, root / "copy"}),
              ElementsAre("testem15+field+msc/gpu time slower-unconfirmed",
                          "testem3-flat+msc/gpu completion failed"));
}

}  // namespace
}  // namespace bench
