#include "tests/upstream.hpp"

namespace bench {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Json row_of(Json const& run, std::string const& problem, std::string const& navigator,
            std::string const& mode) {
  for (Json const& row : run.at("cases")) {
    if (row["problem"] == problem && row["navigator"] == navigator && row["mode"] == mode)
      return row;
  }
  throw std::runtime_error("no such case of " + problem);
}

std::vector<double> gpu_speedups(Json const& run) {
  std::vector<double> speedups;
  for (Json const& row : run.at("cases")) {
    if (row["mode"] == "gpu" && !row["speedup"].is_null()) speedups.push_back(row["speedup"]);
  }
  std::ranges::sort(speedups);
  return speedups;
}

class Importing : public Upstream {
 protected:
  Json import(std::string const& machine) const {
    std::string output =
        showerbench({"import", "celeritas", upstream / machine, "--results", "results"}).output;
    output.pop_back();
    return Json::parse(
        showerbench({"show", output.substr(output.rfind('\n') + 1), "--json"}).output);
  }
};

TEST_F(Importing, PerlmutterHasItsPublishedFigures) {
  Json const run = import("perlmutter");
  EXPECT_EQ(run["cases"].size(), 109U);
  auto const speedups = gpu_speedups(run);
  ASSERT_EQ(speedups.size(), 22U);
  EXPECT_NEAR(speedups.front(), 1.50603, 1e-5);
  EXPECT_NEAR(speedups.back(), 14.6033, 1e-4);
  Json const gpu = row_of(run, "testem15", "orange", "gpu");
  EXPECT_NEAR(gpu["events_per_s"].get<double>(), 8.24490, 1e-5);
  EXPECT_NEAR(gpu["node_events_per_s"].get<double>(), 4 * 8.24490, 1e-4);
  EXPECT_EQ(gpu["speedup_cores"], 16);
  EXPECT_NEAR(row_of(run, "testem3-flat+field+msc", "orange", "gpu")["speedup_g4"].get<double>(),
              10.78, 0.005);
  EXPECT_EQ(run["system"]["gpus"][3]["name"], "NVIDIA A100-SXM4-80GB");
  EXPECT_EQ(run["engines"][0]["build"]["version"], "0.5.1");
}

TEST_F(Importing, FrontierHasItsPublishedFigures) {
  Json const run = import("frontier");
  EXPECT_EQ(run["cases"].size(), 65U);
  EXPECT_EQ(gpu_speedups(run).size(), 12U);
  Json const gpu = row_of(run, "cms-hgcal", "orange", "gpu");
  EXPECT_NEAR(gpu["speedup"].get<double>(), 6.16252, 1e-5);
  EXPECT_EQ(gpu["speedup_cores"], 7);
}

TEST_F(Importing, FailedRunHasItsReasonAndNoTiming) {
  Json const run = import("failed");
  Json const gpu = row_of(run, "atlas-tilecal", "orange", "gpu");
  EXPECT_EQ(gpu["status"], "failed");
  EXPECT_TRUE(gpu.at("events_per_s").is_null());
  EXPECT_THAT(gpu["message"].dump(), HasSubstr("cudaErrorIllegalAddress"));
  Json const stored =
      read(Path("results/failed") / run["run"].get<std::string>() / gpu["file"].get<std::string>());
  EXPECT_THAT(stored.dump(), AllOf(HasSubstr("celer-sim.cc:264"), Not(HasSubstr("/site/"))));
}

using ImportingAnyFolder = Workspace;

TEST_F(ImportingAnyFolder, LeavesOutBadInstancesAndKeepsEveryCase) {
  write("old/summaries.json", R"({
    "a": {"name": ["a", "orange", "cpu"], "system": {"version": "v0.3.0"}, "result": [
      {"num_events": 2, "num_primaries": 20, "total_time": 4, "action_times": {"a": null}},
      {"num_events": 2, "num_primaries": 20, "total_time": "long"},
      {"num_events": 2, "num_primaries": 20, "total_time": 1, "unconverged": 3},
      {"failure": {"stderr": ["first", "Segmentation fault"], "stdout": []}, "total_time": 1}]},
    "b": {"name": ["a", "orange", "gpu"], "input": null, "system": [], "result": [
      {"failure": {"type": "RuntimeError", "what": "CUDA error: out of memory"}}]},
    "c": {"name": ["../c", "orange", "cpu"], "result": []}})");
  write("old/index.json", R"([["a", ["a", "orange", "cpu"]], ["b", ["a", "orange", "gpu"]],
                             ["d", ["d", "orange", "cpu"]]])");
  write("old/stale/0.json", R"({"input": {"_name": ["stale", "orange", "cpu"]}})");
  auto const process = showerbench({"import", "celeritas", "old", "--json"});
  EXPECT_THAT(process.log, HasSubstr("summaries.json: c.name: expected the names"));
  Json const run = Json::parse(process.output);
  EXPECT_EQ(run["cases"].size(), 3U);
  Json const cpu = row_of(run, "a", "orange", "cpu");
  EXPECT_DOUBLE_EQ(cpu["events_per_s"].get<double>(), 0.5);
  EXPECT_THAT(cpu["message"].dump(), HasSubstr("3 of 4 instances failed"));
  EXPECT_EQ(row_of(run, "a", "orange", "gpu")["status"], "out-of-memory");
  EXPECT_EQ(row_of(run, "d", "orange", "cpu")["status"], "failed");
  EXPECT_EQ(run["engines"][0]["build"]["version"], "0.3.0");
  expect_refusal(showerbench({"import", "celeritas", "problems"}), "no summaries.json");
  write("cut/summaries.json.gz", "\x1f\x8b\x08");
  expect_refusal(showerbench({"import", "celeritas", "cut"}), "cut short");
}

TEST_F(ImportingAnyFolder, RunsAreOrderedByTheDatesGiven) {
  write("rig/summaries.json", R"({"a": {"name": ["a", "orange", "cpu"], "result": [
      {"num_events": 2, "num_primaries": 20, "total_time": 4}]}})");
  showerbench({"import", "celeritas", "rig", "--date", "2025-04-20", "--commit", "e9a98c9"});
  showerbench({"import", "celeritas", "rig", "--date", "2024-01-02T03:04:05Z"});
  ASSERT_EQ(runs().size(), 2U);
  EXPECT_EQ(summary()["started"], "2025-04-20T00:00:00Z");
  EXPECT_THAT(showerbench({"check"}).output, HasSubstr("(commit e9a98c9)"));
  for (char const* const date : {"20.4.2025", "2025-02-30", "2999-01-01"})
    expect_refusal(showerbench({"import", "celeritas", "rig", "--date", date}), "--date");
}

}  // namespace
}  // namespace bench
