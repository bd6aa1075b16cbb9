#include "tests/workspace.hpp"

namespace bench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Fault {
  std::string name;
  std::string status;
  std::string message;
};

std::ostream& operator<<(std::ostream& stream, Fault const& fault) { return stream << fault.name; }

class EngineFault : public Workspace, public testing::WithParamInterface<Fault> {};

TEST_P(EngineFault, IsRecordedAndTheSuiteGoesOn) {
  auto const& [name, status, message] = GetParam();
  set_fault("alpha/cpu", name);
  EXPECT_EQ(run({"--suite", "quick"}).code, 1);
  EXPECT_THAT(statuses(), ElementsAre("alpha/cpu " + status, "alpha/gpu ok"));
  EXPECT_THAT(row("alpha/cpu")["message"].dump(), HasSubstr(message));
  EXPECT_TRUE(row("alpha/cpu").at("events_per_s").is_null());
  EXPECT_TRUE(row("alpha/gpu").at("speedup").is_null());
}

INSTANTIATE_TEST_SUITE_P(
    Each, EngineFault,
    testing::Values(Fault{"crash", "failed", "digest run: signal 15"},
                    Fault{"refuse", "failed", "exit code 2: alpha.gdml:3: no world"},
                    Fault{"no-memory", "out-of-memory", "cudaMalloc"},
                    Fault{"killed", "out-of-memory", "SIGKILL"},
                    Fault{"rubbish", "failed", "the engine's result: not JSON"},
                    Fault{"no-time", "failed", "time.transport: expected a number above 0"},
                    Fault{"less-work", "failed", "expected the 4 that were asked for"},
                    Fault{"unstable-digest", "failed", "the same input gave another digest"}));

using Failing = Workspace;

TEST_F(Failing, HangIsEndedAndTheSuiteGoesOn) {
  set_fault("alpha/cpu", "hang");
  set_fault("alpha/gpu", "hang");
  EXPECT_EQ(run({"--suite", "quick", "--timeout", "0.3"}).code, 1);
  EXPECT_THAT(statuses(), ElementsAre("alpha/cpu timeout", "alpha/gpu timeout"));
  EXPECT_FALSE(engine_survived());
}

TEST_F(Failing, CaseKeepsWhatItTakesToFailAgain) {
  set_fault("alpha/cpu", "refuse");
  run({"--filter", "alpha/cpu"});
  Json process = read(runs()[0] / "cases/alpha/cpu.json")["failed_process"];
  EXPECT_EQ(process["command"], Json({"fake_engine", "run", "-"}));
  EXPECT_EQ(process["input"], take_inputs().back());
  EXPECT_EQ(process["log"], "starting\nalpha.gdml:3: no world\n");
}

TEST_F(Failing, ModeThatTheBuildLacksIsUnsupported) {
  patch("engine.json", R"({"info": {"modes": ["cpu"]}})");
  EXPECT_EQ(run({"--suite", "quick"}).code, 0);
  EXPECT_THAT(statuses(), ElementsAre("alpha/cpu ok", "alpha/gpu unsupported"));
}

TEST_F(Failing, EngineThatCannotStartFailsEveryCase) {
  write("engine.json", "");
  EXPECT_EQ(run({"--suite", "quick"}).code, 1);
  EXPECT_THAT(statuses(), ElementsAre("alpha/cpu failed", "alpha/gpu failed"));
}

TEST_F(Failing, ModesThatDisagreeFailTheRun) {
  set_fault("beta/gpu", "other-digest");
  auto const process = run();
  EXPECT_EQ(process.code, 1);
  EXPECT_THAT(process.output, HasSubstr("DISAGREE on beta: cpu=of-4 gpu=other"));
  EXPECT_EQ(summary()["digests_agree"], false);
}

}  // namespace
}  // namespace bench
