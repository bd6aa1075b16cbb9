#include <csignal>
#include <set>

#include "tests/workspace.hpp"

namespace bench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Resuming : public Workspace {
 protected:
  /// The cases that started the engine since the last call.
  std::set<std::string> take_started() const {
    std::set<std::string> names;
    for (Json const& input : take_inputs()) {
      names.insert(Path(input["geometry"].get<std::string>()).stem().string() + "/" +
                   input["run"]["mode"].get<std::string>());
    }
    return names;
  }

  void expect_to_go_on_from_beta() {
    EXPECT_FALSE(engine_survived());
    EXPECT_THAT(statuses(), ElementsAre("alpha/cpu ok", "alpha/gpu ok"));
    EXPECT_THAT(showerbench({"show", "results"}).output, HasSubstr("Unfinished: 2 cases"));
    set_fault("beta/cpu", "");
    take_inputs();
    EXPECT_EQ(run({"--resume"}).code, 0);
    EXPECT_THAT(take_started(), ElementsAre("beta/cpu", "beta/gpu"));
    EXPECT_EQ(statuses().size(), 4U);
    EXPECT_EQ(runs().size(), 1U);
  }
};

TEST_F(Resuming, GoesOnAfterCtrlC) {
  set_fault("beta/cpu", "interrupt-harness");
  auto const process = run();
  EXPECT_EQ(process.code, 1);
  EXPECT_THAT(process.log, HasSubstr("interrupted"));
  expect_to_go_on_from_beta();
}

TEST_F(Resuming, GoesOnAfterAKill) {
  set_fault("beta/cpu", "kill-harness");
  EXPECT_EQ(run().code, SIGKILL);
  expect_to_go_on_from_beta();
}

TEST_F(Resuming, AddsCasesWithTheRunsRepeatsAndJoinsTheirSpeedups) {
  run({"--resume", "--filter", "*/gpu", "--repeats", "3"});
  take_inputs();
  run({"--resume", "--filter", "alpha"});
  EXPECT_THAT(take_started(), ElementsAre("alpha/cpu"));
  EXPECT_DOUBLE_EQ(row("alpha/gpu")["speedup"].get<double>(), 50);
  EXPECT_EQ(read(runs()[0] / "cases/alpha/cpu.json")["repeats"].size(), 3U);

  run({"--resume", "--suite", "full"});
  EXPECT_THAT(statuses(),
              ElementsAre("alpha/cpu ok", "alpha/gpu ok", "beta/cpu ok", "beta/gpu ok"));
  EXPECT_EQ(runs().size(), 1U);
}

TEST_F(Resuming, FailedCaseRunsAgainOnlyWithRetry) {
  set_fault("alpha/gpu", "crash");
  run();
  set_fault("alpha/gpu", "");
  take_inputs();
  EXPECT_EQ(run({"--resume"}).code, 1);
  EXPECT_THAT(take_started(), IsEmpty());
  EXPECT_EQ(run({"--resume", "--retry"}).code, 0);
  EXPECT_THAT(take_started(), ElementsAre("alpha/gpu"));
}

TEST_F(Resuming, DamagedCaseIsNamedAndRunAgain) {
  run();
  write(runs()[0] / "cases/beta/cpu.json", R"({"format": 1, "pro)");
  take_inputs();
  EXPECT_THAT(run({"--resume"}).log, HasSubstr("cases/beta/cpu.json: not JSON"));
  EXPECT_THAT(take_started(), ElementsAre("beta/cpu"));
}

TEST_F(Resuming, FileOfAnotherCaseIsNamedAndRunAgain) {
  run();
  write(runs()[0] / "cases/beta/cpu.json", read(runs()[0] / "cases/beta/gpu.json").dump());
  EXPECT_THAT(run({"--resume"}).log, HasSubstr("cases/beta/cpu.json: it holds beta/gpu"));
  EXPECT_DOUBLE_EQ(row("beta/cpu")["primaries_per_s"].get<double>(), 100);
}

TEST_F(Resuming, RefusesToMixConditions) {
  run({"--filter", "alpha/cpu"});
  Json const before = summary();
  expect_refusal(run({"--resume", "--repeats", "2"}), "it ran with --repeats 5");
  patch("problems/alpha.json", R"({"input": {"seed": 7}})");
  expect_refusal(run({"--resume", "--filter", "alpha"}), "another input or geometry for alpha");
  patch("engine.json", R"({"info": {"build": {"commit": "def"}}})");
  expect_refusal(run({"--resume", "--filter", "beta"}), "another build of the engine");
  EXPECT_EQ(summary(), before);
}

TEST_F(Resuming, ProblemSavedByAnotherEditorIsTheSameProblem) {
  run({"--filter", "alpha/cpu"});
  write("problems/alpha.json",
        "\xef\xbb\xbf{\r\n"
        R"("input": {"primaries": {"per_event": 50.0, "energy": 1e1, "particle": "e-"}},)"
        R"("geometry": "alpha.gdml", "digest_primaries": 4.0, "format": 1.0})");
  EXPECT_EQ(run({"--resume", "--filter", "alpha"}).code, 0);
  EXPECT_EQ(row("alpha/gpu")["input_sha256"], row("alpha/cpu")["input_sha256"]);
}

TEST_F(Resuming, RefusesARunThatIsBeingWritten) {
  run({"--filter", "alpha/cpu"});
  Descriptor const lock = lock_folder(runs()[0], WhenLocked::wait);
  expect_refusal(run({"--resume"}), "another process is running it");
}

}  // namespace
}  // namespace bench
