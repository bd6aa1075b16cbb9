#include "tests/workspace.hpp"

namespace bench {
namespace {

using testing::HasSubstr;

class Scale : public Workspace {
 protected:
  Scale() {
    patch("engine.json", R"({"responds": true})");
    write_launcher("");
  }

  /// Stands in for srun. `more` is shell text, in which `$4` is the number of ranks.
  void write_launcher(std::string const& more) const {
    write_program("srun", "echo \"$1 $2 $3 $4\" > \"$FAKE_ENGINE_FOLDER/launched\"\n" + more +
                              "\nexport FAKE_RANKS=$4; shift 4; exec \"$@\"");
  }

  ProcessResult scale(Words arguments, std::string const& launcher = "") const {
    arguments.insert(arguments.end(),
                     {"--engine", FAKE_ENGINE, "--repeats", "2", "--mpirun",
                      launcher.empty() ? "'" + (root / "srun").string() + "'" : launcher});
    return run_process(on_rig("scale", arguments));
  }

  Json stored() const { return read("results/rig/scaling/alpha/cpu.json"); }
};

TEST_F(Scale, MeasuresStrongAndWeakScalingOverThreadsAndRanks) {
  auto const process = scale({"alpha/cpu", "--threads", "4,1", "--ranks", "1,2,5"});
  ASSERT_EQ(process.code, 0) << process.log;
  Words found;
  Json const scaling = stored();
  for (Json const& series : scaling["series"]) {
    std::string line = series["kind"].get<std::string>() + " " + series["over"].get<std::string>();
    for (Json const& point : series["points"]) line += " " + point["primaries"].dump();
    found.push_back(line);
  }
  EXPECT_THAT(found, testing::ElementsAre("strong threads 400 400", "strong processes 400",
                                          "weak threads 100 400", "strong ranks 500 500 500",
                                          "weak ranks 100 200 500"));
  double const efficiency = std::pow(4, -0.1);
  Json const threads = scaling["series"][0]["points"][1];
  EXPECT_NEAR(threads["efficiency"], efficiency, 1e-9);
  EXPECT_NEAR(threads["overall_efficiency"], 4.1 / 4 / (0.1 + 1 / efficiency), 1e-9);
  EXPECT_NEAR(scaling["threads_over_processes"], efficiency, 1e-9);
  EXPECT_THAT(process.output, HasSubstr("4 threads reach 87.1%"));
  EXPECT_NEAR(scaling["series"][4]["points"][2]["efficiency"], 1, 1e-9);
  EXPECT_EQ(scaling["series"][4]["points"][2]["reduction_seconds"], 0.01);
  EXPECT_EQ(read_file(root / "launched", 100), "--kill-on-bad-exit=1 --cpus-per-task=1 -n 5\n");
}

TEST_F(Scale, RankThatDiesEndsTheCase) {
  write_launcher("[ $4 = 2 ] && echo 'srun: error: secret-host: task 1: Killed' >&2 && exit 137");
  EXPECT_EQ(scale({"alpha/cpu", "--ranks", "1,2,5"}).code, 1);
  EXPECT_THAT(read_file(root / "launched", 100), HasSubstr("-n 2"));
  Json const scaling = stored();
  EXPECT_EQ(scaling["finished"], false);
  EXPECT_EQ(scaling["series"][0]["status"], "failed");
  EXPECT_EQ(scaling["series"][0]["message"], "ranks=2: a rank was ended by signal 9 (Killed)");
  EXPECT_EQ(scaling["series"][0]["points"].size(), 1);
}

TEST_F(Scale, AnotherDigestFails) {
  set_fault("threads=2", "other-digest");
  auto const process = scale({"alpha/cpu", "--threads", "1,2"});
  EXPECT_EQ(process.code, 1);
  EXPECT_THAT(process.output, HasSubstr("threads=2: the same primaries gave another digest"));
}

TEST_F(Scale, WithoutMpiOnlyTheRanksAreLost) {
  EXPECT_EQ(scale({"alpha/cpu"}, "absent-mpirun").code, 0);
  Json const series = stored()["series"];
  EXPECT_EQ(series.front()["status"], "ok");
  EXPECT_EQ(series.back()["status"], "unsupported");
  EXPECT_EQ(scale({"alpha/cpu", "--over", "ranks"}, "absent-mpirun").code, 1);
}

TEST_F(Scale, AsksSlurmForItsNodes) {
  write_program("bin/sbatch", "cat > \"$FAKE_ENGINE_FOLDER/script\"; exit 1");
  Command command = on_rig("scale", {"alpha/gpu", "--nodes", "3", "--launcher", "slurm"});
  command.environment["PATH"] = (root / "bin").string() + ":/usr/bin:/bin";
  run_process(command);
  EXPECT_THAT(read_file(root / "script", mebibyte), HasSubstr("--nodes=3 --ntasks=3"));
}

TEST_F(Scale, RefusesBadUsage) {
  expect_refusal(scale({"alpha/gpu", "--threads", "2"}), "mode gpu does not scale over threads");
  expect_refusal(scale({"alpha/cpu", "--ranks", "0"}), "expected a number from 1");
  expect_refusal(scale({"alpha"}), "scale takes one case, and 2 match");
}

}  // namespace
}  // namespace bench
