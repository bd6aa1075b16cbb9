#include <algorithm>

#include "catalog/detect.hpp"
#include "catalog/problem.hpp"
#include "catalog/system.hpp"
#include "tests/workspace.hpp"

namespace bench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

Path const checkout = SHOWERBENCH_SOURCE_DIR;

TEST(Shipped, ProblemsDoWhatTheirNamesSay) {
  for (Problem const& problem : load_problems(checkout / "problems")) {
    SCOPED_TRACE(problem.name);
    auto const is_named = [&](char const* part) {
      return problem.name.find(part) != std::string::npos;
    };
    Json const& input = problem.input.value();
    if (is_named("+map")) {
      EXPECT_TRUE(input.at("field").contains("map"));
    } else {
      EXPECT_EQ(input.at("field"), Json({0, 0, is_named("+field") ? 1 : 0}));
    }
    EXPECT_EQ(problem.event_file.has_value(), is_named("+ttbar") || is_named("+collisions"));
    EXPECT_EQ(input.contains("dose"), is_named("+dose"));
    EXPECT_EQ(input.contains("deposits"), is_named("+hits"));
    EXPECT_EQ(input.contains("shower_grid"), is_named("+grid"));
    EXPECT_EQ(problem.list == PhysicsList::precise, is_named("+precise") || is_named("+dose"));
    EXPECT_EQ(input.at("physics").value("msc", true),
              is_named("+msc") || is_named("+precise") || is_named("calochallenge"));
    EXPECT_EQ(input.at("physics").contains("hadronic"),
              is_named("+pions") || is_named("+collisions"));
    EXPECT_EQ(Path(problem.geometry).stem(), problem.name.substr(0, problem.name.find('+')));
    EXPECT_NE(find_geometry(problem, {}).file.has_value(), problem.outside || problem.event_file);
  }
}

TEST(Shipped, QuickSuiteHasEightProblemsAndNeedsNoOutsideFile) {
  int count = 0;
  for (Problem const& problem : load_problems(checkout / "problems")) {
    if (std::ranges::count(problem.suites, "quick") == 0) continue;
    ++count;
    EXPECT_FALSE(problem.outside) << problem.name;
  }
  EXPECT_GE(count, 8);
}

TEST(Shipped, OutsideFilesHaveAnAddressOrSayThatTheyHaveNone) {
  for (Problem const& problem : load_problems(checkout / "problems")) {
    auto const outside = problem.event_file ? problem.event_file->outside : problem.outside;
    EXPECT_EQ(problem.description.ends_with("cannot be fetched"), outside && !outside->url)
        << problem.name;
    if (!outside || !outside->url) continue;
    EXPECT_THAT(*outside->url, testing::ContainsRegex("^https://.*/[0-9a-f]{40}/"));
  }
}

TEST(System, IsNamedAfterItsHardware) {
  System const system = make_system("", {"Intel(R) Xeon(R) Gold 6148 CPU @ 2.40GHz", 40, {}});
  EXPECT_EQ(system.name, "intel-xeon-gold-6148-cpu-40c");
  EXPECT_THAT(system.modes, ElementsAre("cpu", "g4", "cpu+g4"));
}

using Catalog = Workspace;

TEST_F(Catalog, ListGivesTheShippedProblemsInTheSystemsModes) {
  Json listing = Json::parse(showerbench({"list", "--system", "rig", "--json"}).output);
  EXPECT_EQ(listing["cases"].size(), 2 * json_files_in(checkout / "problems").size());
  EXPECT_THAT(showerbench({"list"}).output, HasSubstr("atlas-tilecal is missing: "));
}

TEST_F(Catalog, OwnProblemsJoinTheShippedOnesOrAnotherFolders) {
  auto const listed = [&](Words arguments) {
    arguments.emplace_back("--json");
    return Json::parse(run_process(on_rig("list", arguments)).output)["problems"].size();
  };
  EXPECT_EQ(listed({}), 2U);
  EXPECT_EQ(listed({"--with-shipped"}), 2 + json_files_in(checkout / "problems").size());
  write("more/gamma.json", read("problems/beta.json").dump());
  EXPECT_EQ(listed({"--problems", "more", "--problems", "./more"}), 3U);
  write("more/testem15.json", read("problems/beta.json").dump());
  expect_refusal(showerbench({"list", "--problems", "more", "--with-shipped"}),
                 "more/testem15.json: " + (checkout / "problems").string() + " has a problem");
  expect_refusal(showerbench({"digests", "--problems", "more", "--problems", "problems"}),
                 "takes one folder");
}

TEST_F(Catalog, AGunOfPhotonsIsMarkedInTheSummary) {
  patch("problems/beta.json", R"({"input": {"primaries": {"particle": "gamma"}}})");
  run({"--filter", "*/cpu"});
  EXPECT_EQ(row("alpha/cpu")["primary"], "shower");
  EXPECT_EQ(row("beta/cpu")["primary"], "photon");
}

TEST_F(Catalog, DetectFindsTheCardsThatItMayOpen) {
  std::string const libraries = "LD_LIBRARY_PATH=" FAKE_NVML_FOLDER;
  auto const process = run_process(
      {{"/usr/bin/env", libraries, SHOWERBENCH_PROGRAM, "system", "detect", "--name", "node"},
       root,
       ""});
  ASSERT_EQ(process.code, 0) << process.log;
  System const system = load_system(root / "systems/node.json");
  ASSERT_EQ(system.hardware.gpus.size(), 1U);
  EXPECT_EQ(system.hardware.gpus[0].name, "NVIDIA Test 80GB");
  EXPECT_EQ(system.hardware.gpus[0].memory_bytes, 80LL << 30);
  EXPECT_THAT(system.modes,
              ElementsAre("cpu", "gpu", "gpu+sync", "mixed", "g4", "cpu+g4", "gpu+g4"));
}

TEST_F(Catalog, DetectedFileIsFoundByItsHardware) {
  EXPECT_THAT(showerbench({"system", "detect", "--name", "my desk"}).output,
              StartsWith("my desk: "));
  EXPECT_EQ(Json::parse(showerbench({"list", "--json"}).output)["system"]["name"], "my desk");
}

TEST_F(Catalog, DetectReplacesAnotherMachinesFileOnlyByForce) {
  expect_refusal(showerbench({"system", "detect", "--name", "rig"}), "describes other hardware");
  EXPECT_EQ(read("systems/rig.json")["cpu"]["model"], "Test CPU");
  EXPECT_EQ(showerbench({"system", "detect", "--name", "rig", "--force"}).code, 0);
  EXPECT_NE(read("systems/rig.json")["cpu"]["model"], "Test CPU");
}

}  // namespace
}  // namespace bench
