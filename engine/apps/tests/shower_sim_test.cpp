#include "apps/tests/program.hpp"

namespace shower {
namespace {

class ShowerSim : public ProgramTest {
 protected:
  ShowerSim() : ProgramTest(SHOWER_SIM) {}
};

TEST_F(ShowerSim, GivesEveryKeyOfTheResult) {
  json const result = result_of(start("run in.json"));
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
                                    "/time/reduction",
                                    "/time/transport_start",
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
  json const first = result_of(start("run - <in.json"));
  std::filesystem::create_directory(folder / "elsewhere");
  write("elsewhere/in.json", first.at("input").dump());
  json const second = result_of(start("run elsewhere/in.json"));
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

/// 10 keV electrons, which stop where they start: in the slab, and outside the world.
constexpr std::string_view collisions = R"(HepMC::Asciiv3-START_EVENT_LISTING
E 7 0 2 @ 1 2 0 0
U MEV CM
P 1 0 11 0 0 0.1016 0.52099895 0.511 1
P 2 0 211 0 0 990 1000 139.6 1
E 9 0 1 @ 0 0 70 0
P 1 0 11 0 0 0.1016 0.52099895 0.511 1
HepMC::Asciiv3-END_EVENT_LISTING
)";

TEST_F(ShowerSim, RunsEventsInAFieldMapAndWritesTheirDeposits) {
  write("events.hepmc3", collisions);
  write("map.txt", "r z Br Bz\n0 -9 0 1\n0 9 0 1\n9 -9 0 1\n9 9 0 2\n");
  write("in.json", R"({"geometry": "slab.gdml", "primaries": {"file": "events.hepmc3"},
      "field": {"map": "map.txt", "volumes": "slab"},
      "deposits": {"file": "hits.csv", "volumes": "sl*"}})");
  Outcome const outcome = start("run in.json");
  json const result = result_of(outcome);
  EXPECT_EQ(result["events"], 2);
  EXPECT_EQ(result["primaries"], 2);
  EXPECT_EQ(result["not_simulated"]["by_pdg_code"]["211"]["energy"], 1000);
  EXPECT_EQ(result["outside_world"]["particles"], 1);
  EXPECT_NE(outcome.messages.find("start outside the world"), std::string::npos);
  EXPECT_NEAR(result["per_primary"]["escaped_energy"]["mean"].get<double>(), 0.005, 1e-6);

  std::string const rows = content("hits.csv");
  std::string const first_row =
      "event,event_number,volume,copy,copies,touchable,x,y,z,deposit,weight\n"
      "0,7,\"slab\",0,/0,0,0,0,0,";
  ASSERT_TRUE(rows.starts_with(first_row)) << rows;
  EXPECT_NEAR(std::stod(rows.substr(first_row.size())), 0.01, 1e-6);

  write("in.json", result["input"].dump());
  EXPECT_EQ(result_of(start("run in.json"))["digest"], result["digest"]);
  EXPECT_EQ(content("hits.csv"), rows);
}

TEST_F(ShowerSim, RefusesBadRequestsForEventsFieldsAndDeposits) {
  std::pair<char const*, char const*> const cases[] = {
      {R"({"primaries": {"file": "a"}})", R"(primaries.particle: this key cannot go with "file")"},
      {R"({"field": {"scale": 2}})", R"(field: the key "uniform" is required, or else "map")"},
      {R"({"field": {"uniform": [0, 0, 1], "volumes": "coil"}})", "no logical volume named 'coil'"},
      {R"({"deposits": "hits.csv"})", "no volume of the geometry has a SensDet tag"},
      {R"({"deposits": "slab.gdml"})", "it would replace a file that the run reads"}};
  for (auto const& [patch, cause] : cases) EXPECT_TRUE(refuses(run(patch), cause));
  EXPECT_FALSE(std::filesystem::exists(folder / "hits.csv"));
}

TEST_F(ShowerSim, RefusesABadInput) {
  std::pair<char const*, char const*> const cases[] = {
      {R"({"primaries": {"enrgy": 1}})", R"(unknown key "enrgy"; did you mean "energy"?)"},
      {R"({"threads": 2})", R"(threads: this key belongs inside "run")"},
      {R"({"primaries": {"energy": -1}})", "in.json: primaries.energy: expected a number from"},
      {R"({"primaries": {"direction": [0, 0, 0]}})", "primaries.direction: must not be zero"},
      {R"({"primaries": {"particle": "mu-"}})", R"(one of e-, e+, gamma, found "mu-")"},
      {R"({"primaries": {"position": [0, 0, 51]}})", "outside the world"}};
  for (auto const& [patch, cause] : cases) EXPECT_TRUE(refuses(run(patch), cause));
}

TEST_F(ShowerSim, RefusesAMissingFile) {
  EXPECT_TRUE(refuses(start("run absent.json"), "absent.json: cannot open the file: No such"));
  EXPECT_TRUE(refuses(run(R"({"geometry": "absent.gdml"})"), "absent.gdml: cannot open the file"));
  EXPECT_TRUE(refuses(run(R"({"geometry": "two\nlines"})"), "two lines: cannot open the file"));
}

TEST_F(ShowerSim, RefusesAFileThatIsCutShort) {
  write("slab.gdml", slab.substr(0, slab.find("<setup")));
  EXPECT_TRUE(refuses(start("run in.json"), "slab.gdml:12: malformed or cut-short XML"));
  write("in.json", input.substr(0, input.size() / 2));
  EXPECT_TRUE(refuses(start("run in.json"), "in.json: not JSON in UTF-8, or cut short"));
  EXPECT_TRUE(refuses(start("run -"), "standard input: the file is empty"));
}

TEST_F(ShowerSim, RefusesTheGpuModesWithNoCard) {
  for (char const* const mode : {"gpu", "gpu+sync", "mixed"}) {
    EXPECT_TRUE(refuses(run(json{{"run", {{"mode", mode}}}}.dump()), "GPU")) << mode;
  }
}

TEST_F(ShowerSim, RefusesBadUsage) {
  EXPECT_TRUE(refuses(start(""), "give a command"));
  EXPECT_TRUE(refuses(start("run"), "input is required"));
  EXPECT_TRUE(refuses(start("run in.json --fast"), "--fast"));
  EXPECT_TRUE(refuses(start("trace slab.gdml - --navigator orange"), "solids or surfaces"));
}

TEST_F(ShowerSim, FailsIfItCannotWriteTheResult) {
  Outcome const outcome = start("run in.json >/dev/full");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_NE(outcome.messages.find("No space left"), std::string::npos) << outcome.messages;
}

TEST_F(ShowerSim, TracesARay) {
  write("rays.jsonl", R"({"origin": [0, 0, -5], "direction": [0, 0, 2]})");
  json const ray = result_of(start("trace slab.gdml rays.jsonl"));
  EXPECT_EQ(ray.at("direction"), json({0, 0, 2}));
  std::pair<char const*, double> const expected[] = {{"world", 4}, {"slab", 2}, {"world", 49}};
  ASSERT_EQ(ray.at("segments").size(), std::size(expected));
  for (std::size_t i = 0; i < std::size(expected); ++i) {
    EXPECT_EQ(ray["segments"][i][0], expected[i].first);
    EXPECT_NEAR(ray["segments"][i][1].get<double>(), expected[i].second, 1e-6);
  }

  write("rays.jsonl", R"({"origin": [0, 0, -60], "direction": [0, 0, 1]})");
  EXPECT_EQ(result_of(start("trace slab.gdml rays.jsonl")).at("segments"), json::array());
}

TEST_F(ShowerSim, UsesTheNavigatorThatItIsAskedFor) {
  std::string const surfaces = R"({"run": {"navigator": "surfaces"}})";
  EXPECT_EQ(result_of(run(surfaces))["input"]["run"]["navigator"], "surfaces");

  write("slab.gdml", R"(<gdml><solids><torus name="ring" rmax="10" rtor="30" deltaphi="7"/></solids>
    <structure><volume name="world"><materialref ref="G4_Pb"/><solidref ref="ring"/></volume>
    </structure><setup name="Default" version="1"><world ref="world"/></setup></gdml>)");
  write("rays.jsonl", R"({"origin": [3, 0, 0], "direction": [0, 0, 1]})");
  EXPECT_EQ(result_of(start("trace slab.gdml rays.jsonl")).at("segments").size(), 1U);
  std::string const refusal = "this version does not support solid 'ring'";
  EXPECT_TRUE(refuses(start("trace slab.gdml rays.jsonl --navigator surfaces"), refusal));
  EXPECT_TRUE(refuses(run(surfaces), refusal));
}

TEST_F(ShowerSim, TracesItsStagesEventsAndActionsWithoutChangingThem) {
  json const plain = result_of(start("run in.json"));
  json const traced = result_of(start("run in.json", "SHOWERBENCH_TRACE=trace.json"));
  EXPECT_EQ(traced.at("digest"), plain.at("digest"));
  json const trace = json::parse(content("trace.json"));
  std::map<std::string, int> counts;
  for (json const& event : trace.at("traceEvents")) ++counts[event.at("name")];
  for (char const* stage : {"read input", "set-up", "transport", "events from 0", "scores"})
    EXPECT_EQ(counts[stage], 1) << stage;
  for (char const* event : {"event 0", "event 3"}) EXPECT_EQ(counts[event], 5) << event;
  auto const created = traced["per_primary"]["secondaries_by_process"]["conv"]["mean"];
  EXPECT_EQ(counts["pair_production"], std::lround(20 * created.get<double>() / 2));

  json const& summary = trace.at("otherData");
  EXPECT_GT(summary.at("cpu_actions").at("charged_interior"), 0);
  EXPECT_EQ(summary.at("population").size(), counts["tracks"]);
  EXPECT_GE(summary["population"].front()[1], 1);
  EXPECT_EQ(summary["population"].back()[1], 0);
}

TEST_F(ShowerSim, GivesAProfilerItsRangesOnlyWhenAsked) {
  std::string const profiler = "LD_PRELOAD='" FAKE_ROCTX "' ";
  EXPECT_EQ(start("run in.json", profiler).messages, "");
  std::string const calls = start("run in.json", profiler + "SHOWERBENCH_RANGES=1").messages;
  EXPECT_TRUE(calls.starts_with("push read input\npop\npush set-up\npop\npush transport\n"));
  EXPECT_TRUE(calls.ends_with("pop\npop\npush scores\npop\n"));
  EXPECT_NE(calls.find("push event 3\n"), std::string::npos);
  EXPECT_NE(calls.find("push bremsstrahlung\n"), std::string::npos);

  EXPECT_TRUE(refuses(start("run in.json", "SHOWERBENCH_RANGES=yes"), "must be 0 or 1, not 'yes'"));
  EXPECT_TRUE(refuses(start("run in.json", "SHOWERBENCH_TRACE=no/trace.json"),
                      "SHOWERBENCH_TRACE: cannot write no/trace.json"));
}

TEST_F(ShowerSim, DescribesItsBuild) {
  json const info = result_of(start("info"));
  EXPECT_EQ(info.at("modes").at(0), "cpu");
  EXPECT_EQ(info.at("navigators"), json::array({"solids", "surfaces"}));
  EXPECT_EQ(start("--version").output, info.at("build").at("version").get<std::string>() + "\n");
}

}  // namespace
}  // namespace shower
