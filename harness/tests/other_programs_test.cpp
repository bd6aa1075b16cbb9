// Programs as they really behave. The recorded outputs in data/ are model-written samples.

#include "support/words.hpp"
#include "tests/building.hpp"

namespace bench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class OtherPrograms : public Building {
 protected:
  OtherPrograms() { patch("systems/rig.json", R"({"modes": ["cpu"]})"); }

  static std::string print(std::string const& sample) {
    return "cat " + shell_word(SHOWERBENCH_SOURCE_DIR "/harness/tests/data/" + sample);
  }

  ProcessResult run_script(std::string const& adapter, std::string const& text) {
    write_program("program", text);
    auto process = run_process(
        on_rig("run", {"--adapter", adapter, "--engine", "program", "--suite", "quick"}));
    if (!runs().empty() && process.code < 2) date_back();
    return process;
  }

  double rate() const { return summary()["cases"].at(0)["primaries_per_s"]; }
};

TEST_F(OtherPrograms, CelerSimMayEchoItsNewInput) {
  EXPECT_EQ(run_script("celer-sim", print("celer-sim-0.7.json")).code, 0);
  EXPECT_DOUBLE_EQ(rate(), 200);
}

TEST_F(OtherPrograms, BenchmarksHaveTheirRatesInEachFormOfReport) {
  for (auto const& [sample, expected] : {std::pair{"benchmark-banner-nan.txt", 1000.0},
                                         {"benchmark-aggregates.json", 1000},
                                         {"benchmark-threads-1.9.json", 4000}}) {
    std::string const list =
        R"(echo "Tables of $$"; case "$*" in *'=^$') exit;; *list*) echo sort; exit;; esac; )";
    EXPECT_EQ(run_script("google-benchmark", list + print(sample)).code, 0) << sample;
    EXPECT_EQ(summary()["cases"].size(), 1U);
    EXPECT_NEAR(rate(), expected, 1e-6) << sample;
  }
}

TEST_F(OtherPrograms, BenchmarksMayNotShareAName) {
  expect_refusal(run_script("google-benchmark", "echo sort; echo sort"), "are named 'sort'");
}

TEST_F(OtherPrograms, SlowerBenchmarkIsBisected) {
  Words commits;
  for (std::string const milliseconds : {"1", "1", "1.3", "1.3"}) {
    write_program("source/engine",
                  "FAKE_MILLISECONDS=" + milliseconds + " exec '" FAKE_BENCHMARKS "' \"$@\"");
    commits.push_back(commit("Change"));
  }
  auto const process =
      run_process(building("bisect", {commits[0] + "..HEAD", "sort*/1/*", "--adapter",
                                      "google-benchmark", "--no-instructions"}));
  EXPECT_EQ(process.code, 0) << process.log;
  EXPECT_THAT(process.output, HasSubstr(commits[2]));
}

TEST_F(OtherPrograms, CommandIsOneCaseThatIsTimedWhole) {
  EXPECT_EQ(run_script("command", "[ $# = 0 ] && sleep 0.05").code, 0);
  EXPECT_THAT(statuses(), ElementsAre("program/cpu ok"));
  EXPECT_LT(rate(), 20);
  EXPECT_GT(row("program/cpu")["host_peak_bytes"], 0);
  EXPECT_EQ(run_script("command", "echo 'no macro' >&2; exit 3").code, 1);
  EXPECT_THAT(row("program/cpu")["message"].dump(), HasSubstr("exit code 3: no macro"));
}

TEST_F(OtherPrograms, CommandsFiguresAreReadFromItsOutput) {
  write("problems/run.mac", "/run/beamOn 500");
  write("problems/app.json", R"({"format": 1, "command": {"arguments": ["run.mac"], "read": {
      "seconds": "/time/loop", "primaries": "/events",
      "tallies": {"dose": {"mean": "/dose/0", "sem": "/dose/1"}}}}})");
  auto const night_with_dose = [&](std::string const& dose) {
    return run_script("command", R"(cat "$1"; printf '\n{ banner }\n{"events": 500, "time":
      {"loop": 2}, "dose": [)" + dose +
                                     R"(, 0.01]}\nGraphics systems deleted.\n')");
  };
  EXPECT_EQ(night_with_dose("1").code, 0);
  EXPECT_DOUBLE_EQ(rate(), 250);
  night_with_dose("1.01");
  EXPECT_EQ(verdict("app/cpu,program", "physics")["verdict"], "compatible");
  write("problems/run.mac", "/run/beamOn 600");
  night_with_dose("2");
  EXPECT_THAT(bad_verdicts({"check"}), IsEmpty());
  night_with_dose("2.2");
  EXPECT_THAT(bad_verdicts({"check"}), ElementsAre("app/cpu physics incompatible"));

  EXPECT_EQ(run_script("command", "echo '{}'").code, 1);
  EXPECT_THAT(row("app/cpu")["message"].dump(), HasSubstr("nothing at /events"));
  EXPECT_EQ(run({"--suite", "quick"}).code, 0);
  EXPECT_THAT(statuses(), ElementsAre("alpha/cpu ok"));
  patch("problems/app.json", R"({"command": {"read": {"seconds": "time.loop"}}})");
  expect_refusal(run(), "expected a JSON pointer");
}

TEST_F(OtherPrograms, SlurmsLogMayShowLate) {
  write_program(
      "bin/sbatch",
      R"(for word; do case $word in --output=*) out=${word#*=};; --error=*) log=${word#*=};; esac; done
bash > early.out 2> early.log; code=$?
setsid sh -c 'sleep 1; mv early.log "$1"; mv early.out "$2"' - "$log" "$out" > /dev/null 2>&1 &
sleep 0.2; echo 7; exit $code)");
  Command command = on_rig("run", {"--engine", FAKE_ENGINE, "--launcher", "slurm"});
  command.environment["PATH"] = (root / "bin").string() + ":/usr/bin:/bin";
  auto const process = run_process(command);
  EXPECT_EQ(process.code, 0) << process.log;
  EXPECT_THAT(process.output, HasSubstr("alpha"));
}

}  // namespace
}  // namespace bench
