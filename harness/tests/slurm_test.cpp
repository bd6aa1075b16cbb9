#include "tests/workspace.hpp"

namespace bench {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

constexpr char odd_name[] = "<script> \"a\" 'b' $(touch made) =1+1 %j";

/// Shell that the scenarios share. `await` waits for a command to succeed, and `settle` for the
/// queue to empty, after which it prints any process that is left.
constexpr char helpers[] = R"sh(
await() { for _ in $(seq 600); do "$@" && return; sleep 0.1; done; echo "never: $*"; }
is_empty() { [ -z "$(squeue -h)" ]; }
is_busy() { ! is_empty; }
is_hanging() { grep -qs beta inputs.jsonl; }
is_clean() { ! grep -qs -e showerbench -e fake_engine -e sbatch /proc/[0-9]*/comm; }
settle() { await is_empty; await is_clean; }
)sh";

class Slurm : public Workspace {
 protected:
  Slurm() {
    patch("systems/rig.json", R"({"cpu": {"cores": 2}, "gpus": [{"name": "A"}, {"name": "A"}],
        "instances": "per-gpu", "environment": {"SITE_SETTING": "it's $HOME"},
        "slurm": {"account": "my project", "partition": "night", "gpus": 2, "time": "10:00"}})");
  }

  void SetUp() override {
    static bool const works = run_process({{cluster, "true"}}).code != 77;
    if (!works) GTEST_SKIP() << "it takes Slurm, munge and root's right to make namespaces";
  }

  /// Runs a script on a new cluster. Its `"$@"` is that command of the harness.
  ProcessResult on_cluster(std::string const& script, std::string const& verb,
                           Words arguments) const {
    write_program("scenario", helpers + script);
    arguments.insert(arguments.end(), {"--engine", FAKE_ENGINE});
    Command command = on_rig(verb, arguments);
    command.arguments.insert(command.arguments.begin(), {cluster, "./scenario"});
    return run_process(command);
  }

  static constexpr char cluster[] = SHOWERBENCH_SOURCE_DIR "/harness/tests/one-node-slurm";
};

TEST_F(Slurm, SuiteRunsInAJobAsItsFileSays) {
  add_problem(odd_name);
  patch("systems/rig.json", Json{{"name", odd_name}}.dump());
  set_fault("alpha/cpu", "rubbish");
  set_fault("alpha/gpu", "killed");
  set_fault("beta/cpu", "hang");
  auto const process =
      on_cluster(R"("$@"; echo "exit $?"; settle)", "run",
                 {"--timeout", "5", "--filter", odd_name, "--filter", "[ab]*", "--work", odd_name});
  std::filesystem::rename(root / "results" / odd_name, root / "results/rig");
  EXPECT_THAT(process.output, AllOf(HasSubstr("node's events/s"), EndsWith("Z\nexit 1\n")));
  EXPECT_THAT(process.log, HasSubstr("[6/6] beta/gpu: 5000 primaries/s"));
  EXPECT_THAT(statuses(),
              ElementsAre(EndsWith("%j/cpu ok"), EndsWith("%j/gpu ok"), "alpha/cpu failed",
                          "alpha/gpu out-of-memory", "beta/cpu timeout", "beta/gpu ok"));
  EXPECT_EQ(row("beta/gpu")["instances"], 2);
  Json const place = take_lines("places.jsonl").at(0);
  EXPECT_EQ(place["SLURM_JOB_PARTITION"], "night");
  EXPECT_EQ(place["SLURM_JOB_ACCOUNT"], "my project");
  EXPECT_EQ(place["SITE_SETTING"], "it's $HOME");
  EXPECT_FALSE(std::filesystem::exists(root / "made"));
}

TEST_F(Slurm, CancelledNightRaisesTheAlarmAndResumes) {
  set_fault("beta/cpu", "hang");
  auto const process = on_cluster(
      R"("$@" > /dev/null & await is_hanging; scancel --me; wait $!; echo "exit $?"; settle
sed -i s/hang// engine.json; : > inputs.jsonl; "$@" --resume; echo "exit $?"; settle)",
      "nightly", {"--no-report", "--quiet", "--on-bad", "tee alarm"});
  EXPECT_EQ(process.output, "exit 1\nexit 0\n") << process.log;
  EXPECT_THAT(read_file(root / "alarm", mebibyte),
              HasSubstr("| beta/cpu | completion | unfinished |"));
  EXPECT_EQ(runs().size(), 1U);
  EXPECT_THAT(statuses(), AllOf(testing::SizeIs(4), Each(EndsWith(" ok"))));
  for (Json const& input : take_inputs()) EXPECT_EQ(input["geometry"], "beta.gdml");
}

TEST_F(Slurm, KilledHarnessTakesItsJobAlong) {
  set_fault("beta/cpu", "hang");
  auto const process = on_cluster(R"("$@" & await is_hanging; kill -KILL $!; settle)", "run", {});
  EXPECT_EQ(process.output, "") << process.log;
  EXPECT_FALSE(engine_survived());
  EXPECT_THAT(statuses(), ElementsAre("alpha/cpu ok", "alpha/gpu ok"));
}

TEST_F(Slurm, JobThatNeverStartsIsNoSuccess) {
  patch("systems/rig.json", R"({"slurm": {"partition": "closed"}})");
  auto const process = on_cluster(R"("$@" & await is_busy; scancel --me; wait $!; echo "exit $?"
sed -i s/closed/unknown/ systems/rig.json; "$@"; echo "exit $?")",
                                  "run", {});
  EXPECT_EQ(process.output, "exit 1\nexit 2\n");
  EXPECT_THAT(process.log,
              AllOf(HasSubstr("cancelled in the queue"), HasSubstr("Invalid partition")));
}

using JobScript = Workspace;

TEST_F(JobScript, DryRunPrintsIt) {
  patch("systems/rig.json",
        R"({"modules": ["cuda"], "slurm": {"gpus": "a100:4", "options": ["--exclusive"]}})");
  std::string const script = Json::parse(run({"--dry-run", "--json"}).output)["script"];
  EXPECT_THAT(
      script,
      AllOf(HasSubstr("#SBATCH --gres=\"gpu:a100:4\"\n#SBATCH \"--exclusive\"\nmodule load 'cuda'"),
            HasSubstr(" 'run' '--system' 'rig'"), testing::Not(HasSubstr("dry-run"))));
}

}  // namespace
}  // namespace bench
