#include "support/words.hpp"
#include "tests/upstream.hpp"

namespace bench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr char recorded_run[] = "perlmutter/testem3-flat+field+msc-orange-gpu+sync/0.json";

/// `celer-sim` is a script that keeps its input, and prints a recorded output.
class CelerSimAdapter : public Upstream {
 protected:
  ProcessResult replay(Path const& recording, int exit_code) const {
    write_program(
        "celer-sim",
        "[ $1 = --version ] && echo 0.5.1 && exit\ncat > \"$FAKE_ENGINE_FOLDER/input.json\"\ncat " +
            shell_word((upstream / recording).string()) + "; exit " + std::to_string(exit_code));
    patch("systems/rig.json",
          R"({"modes": ["gpu+sync", "mixed"], "engines": [{"adapter": "celer-sim",
        "program": "../celer-sim", "input": {"physics_options": {"default_cutoff": 0.1}}}]})");
    return showerbench(
        {"run", "--system", "rig", "--filter", "testem3-flat+field+msc", "--repeats", "1"});
  }
};

TEST_F(CelerSimAdapter, WritesTheRecordedInputAndReadsTheRecordedOutput) {
  ASSERT_EQ(replay(recorded_run, 0).code, 0);
  Json const recorded =
      Json::parse(read_file(upstream / recorded_run, 16 * mebibyte))["input"].flatten();
  Json const ours = read("input.json").flatten();
  Words different;
  for (auto const& member : ours.items()) {
    ASSERT_TRUE(recorded.contains(member.key())) << member.key();
    if (recorded[member.key()] != member.value()) different.push_back(member.key());
  }
  EXPECT_THAT(different, ElementsAre("/geometry_file", "/max_steps", "/primary_options/num_events",
                                     "/primary_options/primaries_per_event", "/seed",
                                     "/write_step_times", "/write_track_counts"));

  EXPECT_THAT(statuses(), ElementsAre("testem3-flat+field+msc/gpu+sync ok"));
  Json const sync = summary()["cases"][0];
  EXPECT_EQ(sync["engine"], "celer-sim");
  EXPECT_DOUBLE_EQ(sync["events_per_s"].get<double>(), 16 / 13.47252736);
  EXPECT_NEAR(sync["actions"]["along-step-uniform-msc"].get<double>(), 8.33609344 / 20800, 1e-12);
  EXPECT_EQ(summary()["engines"][0]["build"]["version"], "0.5.1");
}

TEST_F(CelerSimAdapter, RecordedFailureGivesItsException) {
  EXPECT_EQ(replay("failed/atlas-tilecal-orange-gpu/0.json", 1).code, 1);
  EXPECT_THAT(summary()["cases"][0]["message"].dump(), HasSubstr("cudaErrorIllegalAddress"));
}

using GoogleBenchmarkAdapter = Workspace;

TEST_F(GoogleBenchmarkAdapter, EachBenchmarkIsACaseThatIsJudged) {
  auto const run_with = [&](std::string const& milliseconds) {
    Command command = on_rig(
        "run", {"--adapter", "google-benchmark", "--engine", FAKE_BENCHMARKS, "--seconds", "0.1"});
    command.environment["FAKE_MILLISECONDS"] = milliseconds;
    EXPECT_EQ(run_process(command).code, 1);
    date_back();
  };
  run_with("1");
  EXPECT_NEAR(row("sort<a+b>(x)/1/manual_time/cpu")["primaries_per_s"].get<double>(), 1000, 1e-6);
  EXPECT_NEAR(row("sort<a+b>(x)/10/manual_time/cpu")["primaries_per_s"].get<double>(), 100, 1e-6);
  EXPECT_THAT(row("broken/cpu")["message"].dump(), HasSubstr("no such table"));
  run_with("1.5");
  EXPECT_THAT(bad_verdicts({"check"}),
              ElementsAre("broken/cpu completion failed",
                          "sort<a+b>(x)/1/manual_time/cpu time slower-unconfirmed",
                          "sort<a+b>(x)/10/manual_time/cpu time slower-unconfirmed"));
}

using SeveralEngines = Workspace;

TEST_F(SeveralEngines, RunSideBySideWithTheirOwnSettings) {
  write_engine("old", R"({"rates": {"cpu": 50}})");
  patch("systems/rig.json", R"({"engines": [{"adapter": "shower-sim"},
      {"name": "old", "adapter": "shower-sim", "program": "../old", "input": {"run": {"streams": 3}}}]})");
  ASSERT_EQ(run({"--filter", "alpha/*"}).code, 0);
  Json const rows = summary()["cases"];
  EXPECT_EQ(rows.at(1)["file"], "cases/alpha/gpu,old.json");
  EXPECT_DOUBLE_EQ(rows.at(1)["speedup"].get<double>(), 100);
  EXPECT_DOUBLE_EQ(rows.at(3)["speedup"].get<double>(), 50);
  EXPECT_EQ(take_inputs().back()["run"]["streams"], 3);
}

}  // namespace
}  // namespace bench
