#include "tests/building.hpp"

namespace bench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(Nightly, SlowdownIsConfirmedAgainstTheLastGoodExecutable) {
  EXPECT_EQ(whole_night(), 0);
  EXPECT_FALSE(std::filesystem::exists(root / "alarm"));
  // Too little for one night of history to be sure of.
  for (std::string const rate : {"4800", "4801"}) {
    write_engine("source/engine", R"({"rates": {"gpu": )" + rate + "}}");
    EXPECT_EQ(whole_night(), 1);
    EXPECT_THAT(bad_verdicts({"check"}), ElementsAre("alpha/gpu time slower"));
  }
  EXPECT_NEAR(verdict("alpha/gpu", "time")["ratio"].get<double>(), 5000.0 / 4801, 1e-9);
  EXPECT_THAT(alarm(), HasSubstr("| alpha/gpu | time | slower |"));
  // The CPU's case was good on each night, until a speed-up starts its baseline anew.
  write_engine("source/engine", R"({"rates": {"cpu": 200, "gpu": 9000}})");
  for (int again = 0; again < 3; ++again) whole_night();
  std::filesystem::directory_iterator const kept(root / ".showerbench/engines/rig");
  EXPECT_EQ(std::distance(kept, {}), 1);
}

TEST_F(Nightly, SmallSlowdownsCannotAddUpUnseen) {
  double rate = 5000;
  do {
    rate /= 1.018;
    write_engine("source/engine", Json{{"rates", {{"gpu", rate}}}}.dump());
  } while (whole_night() == 0 && nights < 8);
  Json const time = verdict("alpha/gpu", "time");
  EXPECT_EQ(time["verdict"], "slower");
  EXPECT_NEAR(time["ratio"].get<double>(), 5000 / 1.018 / rate, 1e-9);
  EXPECT_EQ(time["baseline"]["run"], runs().back().filename().string());
}

TEST_F(Nightly, SlowMachineIsNotBlamedOnTheCode) {
  whole_night();
  patch("engine.json", R"({"rates": {"cpu": 70}})");
  EXPECT_EQ(whole_night(), 0);
  EXPECT_EQ(verdict("alpha/cpu", "time")["verdict"], "machine-slower");
}

TEST_F(Nightly, ConfirmTakesAnyOldExecutable) {
  night();
  patch("engine.json", R"({"rates": {"cpu": 90}})");
  night();
  write_engine("old", R"({"rates": {"cpu": 100}})");
  expect_refusal(run_process(on_rig("confirm", {"--engine", "old", "--previous", "old"})),
                 "another executable");
  patch(runs().back() / "summary.json",
        R"({"engines": [{"name": "shower-sim", "adapter": "shower-sim", "sha256": "0"}]})");
  expect_refusal(
      run_process(on_rig("confirm", {"--engine", FAKE_ENGINE, "--previous", FAKE_ENGINE})),
      "give an older one");
  EXPECT_EQ(run_process(on_rig("confirm", {"--engine", FAKE_ENGINE, "--previous", "old"})).code, 1);
  EXPECT_THAT(bad_verdicts({"check"}),
              ElementsAre("alpha/cpu time slower", "beta/cpu time slower"));
}

TEST_F(Nightly, FailedBuildOrBadFileRaisesTheAlarm) {
  std::filesystem::remove(root / "source/engine");
  EXPECT_EQ(nightly().code, 1);
  EXPECT_THAT(alarm(), HasSubstr("the build failed at 'cp engine made'"));
  write("problems/beta.json", "{");
  EXPECT_EQ(nightly().code, 2);
  EXPECT_THAT(alarm(), HasSubstr("beta.json: not JSON"));
}

TEST_F(Nightly, ResumesWithItsOwnExecutableAndLeavesAFinishedRunAlone) {
  write_program("source/engine", "exec '" FAKE_ENGINE "' \"$@\"");
  set_fault("alpha/gpu", "kill-harness");
  nightly();
  set_fault("alpha/gpu", "");
  write_engine("source/engine", R"({"info": {"build": {"commit": "def"}}})");
  EXPECT_EQ(nightly({"--resume"}).code, 0);
  EXPECT_EQ(summary()["build"]["commit"], "abc");
  EXPECT_THAT(statuses(), ElementsAre("alpha/cpu ok", "alpha/gpu ok"));
  date_back();
  EXPECT_EQ(nightly({"--resume"}).code, 0);
  EXPECT_EQ(runs().size(), 2U);
}

TEST_F(Nightly, StartsANewNightWhenTheLastCannotBeResumed) {
  std::function<void(Path const&)> const obstacles[] = {
      [&](Path const&) { patch("problems/alpha.json", R"({"input": {"seed": 5}})"); },
      [&](Path const& run) { write(run / "summary.json", "{"); },
      [&](Path const& run) {
        patch(run / "summary.json", R"({"started": "2020-01-01T00:00:00Z"})");
      }};
  write_program("source/engine", "exec '" FAKE_ENGINE "' \"$@\"");
  for (auto const& obstruct : obstacles) {
    set_fault("alpha/gpu", "kill-harness");
    nightly();
    set_fault("alpha/gpu", "");
    obstruct(date_back());
    auto const process = nightly({"--resume"});
    EXPECT_THAT(process.log, HasSubstr("starting a new night"));
    EXPECT_EQ(process.code, 0) << process.output;
    date_back();
  }
}

TEST_F(Nightly, TimeLimitRaisesTheAlarmAndControlCDoesNot) {
  write_program("source/engine", "exec '" FAKE_ENGINE "' \"$@\"");
  set_fault("alpha/gpu", "interrupt-harness");
  nightly();
  EXPECT_FALSE(std::filesystem::exists(root / "alarm"));
  set_fault("alpha/gpu", "terminate-harness");
  EXPECT_EQ(nightly({"--resume"}).code, 1);
  EXPECT_THAT(alarm(), HasSubstr("a signal ended the night"));
}

class Bisecting : public Building {
 protected:
  /// Commits 0 to 16. An empty change is a commit that does not build.
  void commit_all(std::function<std::string(int)> const& change_at) {
    for (int index = 0; index <= 16; ++index) {
      write_engine("source/engine", change_at(index));
      if (change_at(index).empty()) std::filesystem::remove(root / "source/engine");
      commits.push_back(commit("Change " + std::to_string(index)));
    }
  }

  Json bisect(int expected_code) const {
    auto const process = run_process(
        building("bisect", {"HEAD~16..HEAD", "alpha/cpu", "--json", "--no-instructions"}));
    EXPECT_EQ(process.code, expected_code) << process.log;
    EXPECT_EQ(git({"status", "--porcelain"}), "");
    return Json::parse(process.output);
  }

  Words commits;
};

TEST_F(Bisecting, FindsASlowdownPastACommitThatDoesNotBuild) {
  commit_all([](int index) {
    return index == 8 ? "" : index >= 11 ? R"({"rates": {"cpu": 80}})" : "{}";
  });
  Json const found = bisect(0);
  EXPECT_EQ(found["aspect"], "time");
  EXPECT_EQ(found["commit"], commits[11]);
  EXPECT_NEAR(found["ratio"].get<double>(), 1.25, 1e-9);
}

TEST_F(Bisecting, TellsChangedPhysicsFromMovedRandomNumbers) {
  commit_all([](int index) {
    return Json{{"salt", std::to_string(index)},
                {"deposit", index >= 5 ? 10.5 : 10 + 0.002 * index}}
        .dump();
  });
  Json const found = bisect(0);
  EXPECT_EQ(found["aspect"], "physics");
  EXPECT_EQ(found["commit"], commits[5]);
}

TEST_F(Bisecting, NamesEveryCandidateOfACrash) {
  commit_all([](int index) {
    return index == 3 ? "" : index > 3 ? R"({"faults": {"alpha/cpu": "refuse"}})" : "{}";
  });
  EXPECT_EQ(bisect(1)["candidates"], Json({commits[3], commits[4]}));
}

TEST_F(Bisecting, BlamesNoCommitWhenNothingChanged) {
  commit_all([](int) { return "{}"; });
  EXPECT_THAT(bisect(1)["candidates"], IsEmpty());
  expect_refusal(run_process(building("bisect", {"HEAD..HEAD~3", "alpha/cpu"})),
                 "must come before");
  expect_refusal(run_process(building("bisect", {"v9..HEAD", "alpha/cpu"})), "no commit 'v9'");
  expect_refusal(run_process(building("bisect", {"HEAD~3..HEAD", "alpha"})), "takes one case");
}

TEST_F(Bisecting, TakesAVariationOnlyWhereItIsAskedFor) {
  patch("systems/rig.json", R"({"precisions": null, "modes": ["cpu"]})");
  commit_all([](int index) { return index >= 7 ? R"({"single": {"deposit": 11}})" : "{}"; });
  auto const search = [&](Words arguments) {
    arguments.insert(arguments.end(), {commits.front() + "..HEAD", "--for", "physics", "--json"});
    return Json::parse(run_process(building("bisect", arguments)).output);
  };
  EXPECT_EQ(search({"--filter", "alpha"})["case"], "alpha/cpu");
  EXPECT_EQ(search({"--filter", "alpha/cpu", "--precision", "single"})["commit"], commits[7]);
}

}  // namespace
}  // namespace bench
