#include <csignal>
#include <random>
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

TEST_F(Resuming, KillsAtRandomMomentsLoseNoResultAndLeaveNoProcess) {
  for (int problem = 0; problem < 20; ++problem) add_problem("p" + std::to_string(problem));
  // The engine is a child of a script, and starts a child of its own that would sleep on.
  write_engine("engine", R"({"microseconds": 2000, "faults": {"p1/gpu": "orphan"}})");
  Command const command = on_rig("run", {"--engine", "engine", "--resume", "--repeats", "2"});
  std::mt19937 random(1);
  std::map<Path, std::string> finished;
  auto const expect_all_kept = [&] {
    for (auto const& [file, text] : finished) EXPECT_EQ(read_file(file, mebibyte), text) << file;
  };
  for (int kill = 0; kill < 20; ++kill) {
    Command killed = command;
    killed.arguments.insert(killed.arguments.begin(),
                            {"timeout", "--foreground", "--signal=KILL",
                             std::to_string(0.01 + 1e-4 * (random() % 1500))});
    killed.is_left_alone = true;
    std::string const log = run_process(killed).log;
    EXPECT_THAT(processes_left(), IsEmpty());
    expect_all_kept();
    if (runs().empty()) continue;
    Json const rows = summary()["cases"];
    for (Json const& each : rows) {
      Path const file = runs()[0] / each["file"].get<std::string>();
      finished.emplace(file, read_file(file, mebibyte));
    }
    for (std::size_t at = 0; (at = log.find("] ", at)) != log.npos; at += 2) {
      EXPECT_EQ(row(log.substr(at + 2, log.find(':', at) - at - 2))["status"], "ok");
    }
  }
  EXPECT_EQ(run_process(command).code, 0);
  expect_all_kept();
  EXPECT_EQ(statuses().size(), 44U);
  EXPECT_EQ(runs().size(), 1U);
  EXPECT_FALSE(engine_survived());
}

TEST_F(Resuming, GoesOnAfterAFullDisk) {
  if (!run_process({{"unshare", "-rm", "mount", "-t", "tmpfs", "none", root}}).succeeded()) {
    GTEST_SKIP() << "a small file system cannot be mounted here";
  }
  write_program("small-disk", R"(mkdir disk && mount -t tmpfs -o size=20k none disk
"$@" --results disk; echo "exit $?"; cp -r disk results)");
  Command command = on_rig("run", {"--engine", FAKE_ENGINE});
  command.arguments.insert(command.arguments.begin(), {"unshare", "-rm", "./small-disk"});
  auto const full = run_process(command);
  EXPECT_EQ(full.output, "exit 1\n");
  EXPECT_THAT(full.log, HasSubstr("No space left on device; the finished cases are stored"));
  take_inputs();
  EXPECT_EQ(run({"--resume"}).code, 0);
  EXPECT_THAT(take_started(), testing::Not(testing::Contains("alpha/cpu")));
  EXPECT_EQ(statuses().size(), 4U);
}

TEST_F(Resuming, TwoRunsAtOnceTakeTurns) {
  patch("engine.json", R"({"microseconds": 10000})");
  auto const both = run_processes({on_rig("run", {"--engine", FAKE_ENGINE, "--filter", "alpha"}),
                                   on_rig("run", {"--engine", FAKE_ENGINE, "--filter", "beta"})});
  EXPECT_TRUE(both[0].succeeded() && both[1].succeeded());
  EXPECT_EQ(runs().size(), 2U);
  EXPECT_EQ(read("results/rig/sizes.json")["sizes"].size(), 4U);
  Words geometries;
  for (Json const& input : take_inputs()) geometries.push_back(input["geometry"]);
  EXPECT_EQ(std::unique(geometries.begin(), geometries.end()) - geometries.begin(), 2);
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
