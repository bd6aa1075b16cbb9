// Runs the program as a user does.

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <iterator>
#include <nlohmann/json.hpp>

#include "io/tests/scratch.hpp"

namespace shower {
namespace {

using nlohmann::json;

constexpr std::string_view slab = R"(<gdml>
<solids>
  <box name="hall" x="100" y="100" z="100" lunit="cm"/>
  <box name="slab" x="20" y="20" z="2" lunit="cm"/>
</solids>
<structure>
  <volume name="slab0x1f"><materialref ref="G4_Pb"/><solidref ref="slab"/></volume>
  <volume name="world"><materialref ref="G4_Galactic"/><solidref ref="hall"/>
    <physvol><volumeref ref="slab0x1f"/></physvol>
  </volume>
</structure>
<setup name="Default" version="1.0"><world ref="world"/></setup>
</gdml>)";

constexpr std::string_view input = R"({
  "geometry": "slab.gdml",
  "primaries": {"particle": "e-", "energy": 100, "position": [0, 0, -5], "direction": [0, 0, 1],
                "per_event": 5, "events": 4}
})";

struct Outcome {
  int exit_code = 0;
  std::string output;
  std::string messages;
};

class ShowerSim : public ScratchTest {
 protected:
  ShowerSim() {
    write("slab.gdml", slab);
    write("in.json", input);
  }

  /// `arguments` is shell text. No GPU is visible.
  Outcome shower_sim(std::string_view arguments) const {
    int const status = std::system(
        fmt::format(R"(cd "{}" && CUDA_VISIBLE_DEVICES= "{}" </dev/null >output 2>messages {})",
                    folder.string(), SHOWER_SIM, arguments)
            .c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, content("output"), content("messages")};
  }

  /// Runs the input after a JSON merge patch.
  Outcome run(std::string_view patch) const {
    json patched = json::parse(input);
    patched.merge_patch(json::parse(patch));
    write("in.json", patched.dump());
    return shower_sim("run in.json");
  }

 private:
  std::string content(char const* name) const {
    std::ifstream file(folder / name);
    return {std::istreambuf_iterator<char>(file), {}};
  }
};

json result_of(Outcome const& outcome) {
  EXPECT_EQ(outcome.exit_code, 0) << outcome.messages;
  return json::parse(outcome.output);
}

testing::AssertionResult refuses(Outcome outcome, std::string_view cause) {
  if (outcome.exit_code != 2 || !outcome.output.empty() || !outcome.messages.ends_with('\n')) {
    return testing::AssertionFailure()
           << "exit code " << outcome.exit_code << ": " << outcome.messages << outcome.output;
  }
  outcome.messages.pop_back();
  return says(outcome.messages, cause);
}

TEST_F(ShowerSim, GivesEveryKeyOfTheResult) {
  json const result = result_of(shower_sim("run in.json"));
  auto const at = [&](std::string const& pointer) {
    return result.at(json::json_pointer(pointer));
  };
  EXPECT_EQ(at("/format"), 1);
  EXPECT_EQ(at("/primaries"), 20);
  EXPECT_EQ(at("/input/run/mode"), "cpu");
  EXPECT_EQ(at("/lost"), json({{"tracks", 0}, {"energy", 0}}));
  for (char const* const pointer : {"/per_primary/total_deposit/mean",
                                    "/per_primary/total_deposit/sem",
                                    "/per_primary/escaped_energy/mean",
                                    "/per_primary/escaped_energy/sem",
                                    "/per_primary/deposit_by_material/G4_Pb/mean",
                                    "/per_primary/deposit_by_material/G4_Pb/sem",
                                    "/per_primary/deposit_by_volume/slab/mean",
                                    "/per_primary/deposit_by_volume/slab/sem",
                                    "/per_primary/secondaries/e-/mean",
                                    "/per_primary/secondaries/e+/mean",
                                    "/per_primary/secondaries/gamma/mean",
                                    "/time/setup",
                                    "/time/transport",
                                    "/throughput/primaries_per_s",
                                    "/throughput/events_per_s",
                                    "/throughput/steps_per_s",
                                    "/steps/total",
                                    "/memory/host_peak_bytes",
                                    "/system/cpu/cores",
                                    "/input/run/threads"}) {
    EXPECT_GT(at(pointer).get<double>(), 0) << pointer;
  }
  for (char const* const pointer :
       {"/digest", "/system/build/version", "/system/build/compiler", "/system/build/type"}) {
    EXPECT_NE(at(pointer).get<std::string>(), "") << pointer;
  }
  EXPECT_TRUE(at("/system/build").contains("commit"));
  EXPECT_TRUE(at("/system/device").is_null());
  EXPECT_EQ(at("/system/kernels"), json::array());

  auto const mean = [&](std::string const& tally) {
    return at("/per_primary/" + tally + "/mean").get<double>();
  };
  EXPECT_NEAR(mean("total_deposit") + mean("escaped_energy") + 1.022 * mean("escaped_positrons"),
              100, 1e-3);
}

TEST_F(ShowerSim, RepeatsARunFromTheInputInItsResult) {
  json const first = result_of(shower_sim("run - <in.json"));
  std::filesystem::create_directory(folder / "elsewhere");
  write("elsewhere/in.json", first.at("input").dump());
  json const second = result_of(shower_sim("run elsewhere/in.json"));
  for (char const* const key : {"input", "digest", "per_primary"}) {
    EXPECT_EQ(second.at(key), first.at(key)) << key;
  }
  EXPECT_NE(result_of(run(R"({"seed": 2})")).at("digest"), first.at("digest"));
}

TEST_F(ShowerSim, WarnsOfAbandonedEnergy) {
  Outcome const outcome = run(R"({"field": [1, 0, 0],
      "primaries": {"energy": 1, "per_event": 1, "events": 2}})");
  EXPECT_EQ(result_of(outcome)["lost"]["tracks"], 2);
  EXPECT_NE(outcome.messages.find("abandoned, with 100.00% of the beam's energy"),
            std::string::npos);
  EXPECT_EQ(run(R"({"primaries": {"events": 1}})").messages, "");
}

TEST_F(ShowerSim, RefusesABadInput) {
  std::pair<char const*, char const*> const cases[] = {
      {R"({"primaries": {"enrgy": 1}})", R"(unknown key "enrgy"; did you mean "energy"?)"},
      {R"({"threads": 2})", R"(threads: this key belongs inside "run")"},
      {R"({"primaries": {"energy": -1}})", "in.json: primaries.energy: must be a number from"},
      {R"({"primaries": {"direction": [0, 0, 0]}})", "primaries.direction: must not be zero"},
      {R"({"primaries": {"particle": "mu-"}})", R"(one of "e-", "e+", "gamma", not "mu-")"},
      {R"({"primaries": {"position": [0, 0, 51]}})", "outside the world"}};
  for (auto const& [patch, cause] : cases) EXPECT_TRUE(refuses(run(patch), cause));
}

TEST_F(ShowerSim, RefusesAMissingFile) {
  EXPECT_TRUE(refuses(shower_sim("run absent.json"), "absent.json: cannot open the file: No such"));
  EXPECT_TRUE(refuses(run(R"({"geometry": "absent.gdml"})"), "absent.gdml: cannot open the file"));
  EXPECT_TRUE(refuses(run(R"({"geometry": "two\nlines"})"), "two lines: cannot open the file"));
}

TEST_F(ShowerSim, RefusesAFileThatIsCutShort) {
  write("slab.gdml", slab.substr(0, slab.find("<setup")));
  EXPECT_TRUE(refuses(shower_sim("run in.json"), "slab.gdml:12: malformed or cut-short XML"));
  write("in.json", input.substr(0, input.size() / 2));
  EXPECT_TRUE(refuses(shower_sim("run in.json"), "in.json: malformed or cut-short JSON"));
  EXPECT_TRUE(refuses(shower_sim("run -"), "standard input: the file is empty"));
}

TEST_F(ShowerSim, RefusesTheGpuModesWithNoCard) {
  for (char const* const mode : {"gpu", "gpu+sync", "mixed"}) {
    EXPECT_TRUE(refuses(run(json{{"run", {{"mode", mode}}}}.dump()), "GPU")) << mode;
  }
}

TEST_F(ShowerSim, RefusesBadUsage) {
  EXPECT_TRUE(refuses(shower_sim(""), "give a command"));
  EXPECT_TRUE(refuses(shower_sim("run"), "input is required"));
  EXPECT_TRUE(refuses(shower_sim("run in.json --fast"), "--fast"));
  EXPECT_TRUE(refuses(shower_sim("run in.json --mpi"), "does not support --mpi"));
  EXPECT_TRUE(refuses(shower_sim("trace slab.gdml - --navigator surfaces"), "only solids"));
}

TEST_F(ShowerSim, FailsIfItCannotWriteTheResult) {
  Outcome const outcome = shower_sim("run in.json >/dev/full");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_NE(outcome.messages.find("No space left"), std::string::npos) << outcome.messages;
}

TEST_F(ShowerSim, TracesARay) {
  write("rays.jsonl", R"({"origin": [0, 0, -5], "direction": [0, 0, 2]})");
  json const ray = result_of(shower_sim("trace slab.gdml rays.jsonl"));
  EXPECT_EQ(ray.at("direction"), json({0, 0, 2}));
  std::pair<char const*, double> const expected[] = {{"world", 4}, {"slab", 2}, {"world", 49}};
  ASSERT_EQ(ray.at("segments").size(), std::size(expected));
  for (std::size_t i = 0; i < std::size(expected); ++i) {
    EXPECT_EQ(ray["segments"][i][0], expected[i].first);
    EXPECT_NEAR(ray["segments"][i][1].get<double>(), expected[i].second, 1e-6);
  }

  write("rays.jsonl", R"({"origin": [0, 0, -60], "direction": [0, 0, 1]})");
  EXPECT_EQ(result_of(shower_sim("trace slab.gdml rays.jsonl")).at("segments"), json::array());
}

TEST_F(ShowerSim, DescribesItsBuild) {
  json const info = result_of(shower_sim("info"));
  EXPECT_EQ(info.at("modes").at(0), "cpu");
  EXPECT_EQ(shower_sim("--version").output,
            info.at("build").at("version").get<std::string>() + "\n");
}

}  // namespace
}  // namespace shower
