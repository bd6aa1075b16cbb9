#include <cstdlib>

#include "tests/workspace.hpp"

namespace bench {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

using Running = Workspace;

TEST_F(Running, StoresEveryCaseAndPrintsTheFolderLast) {
  auto const process = run();
  ASSERT_EQ(process.code, 0) << process.log;
  EXPECT_THAT(statuses(),
              ElementsAre("alpha/cpu ok", "alpha/gpu ok", "beta/cpu ok", "beta/gpu ok"));
  EXPECT_THAT(process.output, EndsWith("\nresults/rig/" + runs()[0].filename().string() + "\n"));
  EXPECT_THAT(process.log, testing::ContainsRegex(R"(\[1/4\] alpha/cpu: 100 primaries/s .* left)"));
  EXPECT_EQ(read(runs()[0] / "cases/beta/gpu.json")["repeats"].size(), 5U);
}

TEST_F(Running, SpeedupIsOverCpuAndStatesItsCores) {
  run();
  Json gpu = row("alpha/gpu");
  EXPECT_DOUBLE_EQ(gpu["primaries_per_s"].get<double>(), 5000);
  EXPECT_DOUBLE_EQ(gpu["events_per_s"].get<double>(), 5000.0 / 50);
  EXPECT_DOUBLE_EQ(gpu["speedup"].get<double>(), 50);
  EXPECT_EQ(gpu["speedup_cores"], 1);
  EXPECT_THAT(showerbench({"show", "results"}).output, HasSubstr("50.0x over 1 core"));
  EXPECT_EQ(Json::parse(showerbench({"show", runs()[0], "--json"}).output), summary());
}

TEST_F(Running, WhatWasNotMeasuredIsNull) {
  run({"--filter", "alpha/gpu", "--repeats", "1"});
  for (char const* key : {"speedup", "primaries_per_s_sem", "device_peak_bytes", "actions"}) {
    EXPECT_TRUE(row("alpha/gpu").at(key).is_null()) << key;
  }
}

TEST_F(Running, ActionsAreSecondsPerPrimary) {
  patch("systems/rig.json", R"({"modes": ["gpu+sync"]})");
  run({"--suite", "quick"});
  EXPECT_NEAR(row("alpha/gpu+sync")["actions"]["electron"].get<double>(), 0.75 / 4000, 1e-15);
}

TEST_F(Running, DigestComesFromTheSameSmallRunInEveryMode) {
  run({"--suite", "quick"});
  EXPECT_EQ(row("alpha/cpu")["digest"], "of-4");
  EXPECT_EQ(row("alpha/gpu")["digest"], "of-4");
  EXPECT_EQ(summary()["digests_agree"], true);
}

TEST_F(Running, FiltersAddUp) {
  run({"--filter", "b*", "--filter", "*/gpu"});
  EXPECT_THAT(statuses(), ElementsAre("alpha/gpu ok", "beta/cpu ok", "beta/gpu ok"));
}

TEST_F(Running, SizeGivesThreeSecondsAndIsKeptUntilResized) {
  Words const one_case = {"--filter", "alpha/cpu"};
  run(one_case);
  EXPECT_EQ(row("alpha/cpu")["primaries"], 300);

  patch("engine.json", R"({"rates": {"cpu": 200}})");
  take_inputs();
  run(one_case);
  EXPECT_EQ(runs().size(), 2U);
  std::vector<int> work;
  for (Json const& input : take_inputs()) work.push_back(input["primaries"]["events"]);
  EXPECT_THAT(work, ElementsAre(4, 50, 300, 300, 300, 300, 300));

  run({"--filter", "alpha/cpu", "--resize"});
  EXPECT_EQ(row("alpha/cpu")["primaries"], 600);
}

TEST_F(Running, ChangedGeometryIsSizedAnew) {
  run({"--suite", "quick"});
  patch("engine.json", R"({"rates": {"cpu": 200}})");
  write("problems/alpha.gdml", "<gdml></gdml>");
  run({"--suite", "quick"});
  EXPECT_EQ(row("alpha/cpu")["primaries"], 600);
}

TEST_F(Running, DamagedSizesAreNamedAndMadeAgain) {
  write("results/rig/sizes.json", "{");
  auto const process = run({"--suite", "quick"});
  EXPECT_EQ(process.code, 0);
  EXPECT_THAT(process.log, HasSubstr("sizes.json: not JSON"));
  EXPECT_EQ(read("results/rig/sizes.json")["sizes"].size(), 2U);
}

TEST_F(Running, DryRunStartsAndStoresNothing) {
  auto const process = run({"--dry-run", "--json"});
  EXPECT_EQ(Json::parse(process.output)["cases"].size(), 4U);
  EXPECT_THAT(take_inputs(), IsEmpty());
  EXPECT_FALSE(std::filesystem::exists(root / "results"));
}

TEST_F(Running, WithNoSystemFileTheMachineIsDetected) {
  std::filesystem::remove(root / "systems/rig.json");
  auto const process = run({"--suite", "quick"});
  EXPECT_EQ(process.code, 0);
  EXPECT_THAT(process.log, HasSubstr("no system file for rig"));
  EXPECT_EQ(row("alpha/cpu")["cores"], summary()["detected"]["cpu"]["cores"]);
}

TEST_F(Running, OutsideFileIsMissingUntilItsChecksumMatches) {
  patch("problems/beta.json", R"({"geometry": {"file": "beta.gdml", "source": "it from Beta Lab",
      "sha256": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}})");
  EXPECT_EQ(run({"--filter", "*/cpu"}).code, 0);
  EXPECT_THAT(statuses(), ElementsAre("alpha/cpu ok", "beta/cpu missing"));
  EXPECT_THAT(row("beta/cpu")["message"].dump(), HasSubstr("get it from Beta Lab"));

  write("data/beta.gdml", "ab");
  run({"--resume", "--data", "data"});
  EXPECT_THAT(row("beta/cpu")["message"].dump(), HasSubstr("not ba7816bf8f01"));

  write("shelf/geometry/beta.gdml", "abc");
  ::setenv("SHOWERBENCH_DATA", "data:shelf", 1);
  run({"--resume"});
  EXPECT_THAT(statuses(), ElementsAre("alpha/cpu ok", "beta/cpu ok"));
  EXPECT_EQ(read(runs()[0] / "cases/beta/cpu.json")["engine_result"]["input"]["geometry"],
            "beta.gdml");
}

TEST_F(Running, OutsideFileMayBeGzipped) {
  patch("problems/beta.json", R"({"geometry": {"file": "beta.gdml", "source": "it from Beta Lab",
      "sha256": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}})");
  write("data/beta.gdml", "abc");
  ASSERT_EQ(run_process({{"/usr/bin/env", "gzip", "data/beta.gdml"}, root, ""}).code, 0);
  run({"--filter", "beta/cpu", "--data", "data"});
  EXPECT_THAT(statuses(), ElementsAre("beta/cpu ok"));
  EXPECT_EQ(take_inputs().back()["geometry"], (root / "data/beta.gdml.gz").string());
}

TEST_F(Running, EventFileIsRunWholeAndCountsItsOwnEvents) {
  patch("problems/beta.json", R"({"input": {"primaries": null},
      "event_file": {"file": "top.hepmc3", "events": 4, "primaries": 10, "source": "it from a lab",
        "sha256": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}})");
  run({"--filter", "beta/cpu"});
  EXPECT_THAT(row("beta/cpu")["message"].dump(), HasSubstr("top.hepmc3 was not found: get it"));

  write("data/events/top.hepmc3", "abc");
  EXPECT_EQ(run({"--resume", "--data", "data"}).code, 0);
  Json const measured = row("beta/cpu");
  EXPECT_EQ(measured["primaries"], 10 * take_inputs().back()["primaries"]["passes"].get<int>());
  EXPECT_DOUBLE_EQ(measured["events_per_s"], measured["primaries_per_s"].get<double>() / 2.5);
  EXPECT_EQ(read(runs()[0] / "cases/beta/cpu.json")["engine_result"]["input"]["primaries"]["file"],
            "top.hepmc3");

  date_back();
  patch("problems/beta.json", R"({"event_file": {"primaries": 11}})");
  EXPECT_EQ(run({"--filter", "beta/cpu", "--data", "data"}).code, 1);
  EXPECT_THAT(row("beta/cpu")["message"].dump(), HasSubstr("event_file.primaries implies"));
}

TEST_F(Running, FieldMapIsPartOfTheInput) {
  patch("problems/beta.json", R"({"input": {"field": {"map": "coil.txt"}}})");
  run({"--filter", "beta/cpu"});
  EXPECT_EQ(row("beta/cpu")["message"], "coil.txt was not found");
  write("problems/coil.txt", "one");
  run({"--resume"});
  Json const before = row("beta/cpu")["input_sha256"];
  date_back();
  write("problems/coil.txt", "two");
  run({"--filter", "beta/cpu"});
  EXPECT_EQ(row("beta/cpu")["status"], "ok");
  EXPECT_NE(row("beta/cpu")["input_sha256"], before);
}

TEST_F(Running, StoredFilesHaveTheFormatAndNoPathOfTheMachine) {
  write("elsewhere/alpha.gdml", "<gdml/>");
  patch("problems/alpha.json", R"({"geometry": "../elsewhere/alpha.gdml"})");
  set_fault("beta/gpu", "refuse");
  run();
  int files = 0;
  for (auto const& entry : std::filesystem::recursive_directory_iterator(root / "results")) {
    if (entry.is_directory()) continue;
    ++files;
    Json const content = read(entry.path());
    EXPECT_EQ(content.at("format"), 1) << entry;
    EXPECT_THAT(content.dump(), Not(HasSubstr(root.filename().string()))) << entry;
    EXPECT_THAT(content.dump(), Not(HasSubstr(FAKE_ENGINE))) << entry;
  }
  EXPECT_EQ(files, 7);  // The sizes, the summary and four cases.
}

}  // namespace
}  // namespace bench
