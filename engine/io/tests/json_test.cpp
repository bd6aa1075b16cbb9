// The JSON input, the rays and the result.

#include <nlohmann/json.hpp>

#include "io/files/text_file.hpp"
#include "io/input/input.hpp"
#include "io/input/rays.hpp"
#include "io/json_values.hpp"
#include "io/result/result.hpp"
#include "io/tests/reading.hpp"

namespace shower {
namespace {

std::string const least = R"({
  "geometry": "a.gdml",
  "primaries": {"particle": "e-", "energy": 10}
})";

std::string const most = R"({
  "geometry": "/data/a.gdml",
  "primaries": {"particle": ["gamma", "e+"], "energy": 0.5, "position": [1, 2, 3],
                "direction": [0, -2, 0], "per_event": 1e3, "events": 4, "first_event": 2},
  "field": [0, 0.5, 1],
  "physics": {"list": "basic", "msc": false, "fluctuations": false, "rayleigh": true,
              "range_cut": 0.1},
  "seed": 18446744073709551615,
  "run": {"mode": "gpu+sync", "threads": 3, "device": 1, "precision": "double",
          "navigator": "solids", "track_slots": 4096, "primary_batch": 8,
          "secondary_factor": 2.5, "streams": 2}
})";

class JsonInput : public ScratchTest {
 protected:
  Input read(std::string const& text) { return read_input(write("in.json", text)); }

  std::string error(std::string const& text) {
    return refusal([&] { read(text); });
  }

  /// The least input after a JSON merge patch.
  static std::string patched(char const* patch) {
    Json input = Json::parse(least);
    input.merge_patch(Json::parse(patch));
    return input.dump();
  }
};

TEST_F(JsonInput, HasDefaultsAndFindsTheGeometryBesideIt) {
  Input const input = read(least);
  Problem const& problem = input.problem;
  RunOptions const& options = input.options;
  EXPECT_EQ(input.geometry, folder / "a.gdml");
  EXPECT_EQ(problem.beam.particles, std::vector{Particle::electron});
  EXPECT_EQ(problem.beam.energy, 10);
  EXPECT_EQ(list(problem.beam.position), list({0, 0, 0}));
  EXPECT_EQ(list(problem.beam.direction.value()), list({0, 0, 1}));
  EXPECT_EQ(problem.beam.primaries(), 1U);
  EXPECT_EQ(list(problem.field), list({0, 0, 0}));
  EXPECT_TRUE(problem.physics.msc && problem.physics.fluctuations);
  EXPECT_FALSE(problem.physics.range_cut);
  EXPECT_EQ(problem.seed, 1U);
  EXPECT_EQ(options.mode, Mode::cpu);
  EXPECT_FALSE(options.threads);
}

TEST_F(JsonInput, ReadsEveryKey) {
  Input const input = read(most);
  Problem const& problem = input.problem;
  RunOptions const& options = input.options;
  EXPECT_EQ(input.geometry, "/data/a.gdml");
  EXPECT_EQ(problem.beam.particles, (std::vector{Particle::photon, Particle::positron}));
  EXPECT_EQ(list(problem.beam.position), list({1, 2, 3}));
  EXPECT_EQ(list(problem.beam.direction.value()), list({0, -2, 0}));
  EXPECT_EQ(problem.beam.per_event, 1000U);
  EXPECT_EQ(problem.beam.events, 4U);
  EXPECT_EQ(list(problem.field), list({0, 0.5, 1}));
  EXPECT_FALSE(problem.physics.msc || problem.physics.fluctuations);
  EXPECT_EQ(problem.physics.range_cut, 0.1);
  EXPECT_EQ(problem.seed, UINT64_MAX);
  EXPECT_EQ(options.mode, Mode::gpu_sync);
  EXPECT_EQ(options.threads, 3);
  EXPECT_EQ(options.device, 1);
  EXPECT_EQ(options.track_slots, 4096U);
  EXPECT_EQ(options.primary_batch, 8U);
  EXPECT_EQ(options.secondary_factor, 2.5);
  EXPECT_EQ(options.streams, 2);
  EXPECT_FALSE(
      read(patched(R"({"primaries": {"direction": "isotropic"}})")).problem.beam.direction);
}

TEST_F(JsonInput, ListSetsTheDefaultOfRayleighScattering) {
  auto const processes = [&](char const* patch) {
    return read(patched(patch)).problem.physics.processes;
  };
  EXPECT_EQ(processes("{}").list, PhysicsList::precise);
  EXPECT_TRUE(processes("{}").has<Rayleigh>());
  EXPECT_FALSE(processes(R"({"physics": {"rayleigh": false}})").has<Rayleigh>());
  EXPECT_EQ(processes(R"({"physics": {"list": "basic"}})").list, PhysicsList::basic);
  EXPECT_FALSE(processes(R"({"physics": {"list": "basic"}})").has<Rayleigh>());
}

TEST_F(JsonInput, TakesBothEndsOfTheEnergyRange) {
  EXPECT_EQ(read(patched(R"({"primaries": {"energy": 0.001}})")).problem.beam.energy, 0.001);
  EXPECT_EQ(read(patched(R"({"primaries": {"energy": 1e6}})")).problem.beam.energy, 1e6);
}

TEST_F(JsonInput, ReadsFilesAsEditorsSaveThem) {
  for (std::string const& form : {replaced(least, "\n", "\r\n"), byte_order_mark + least,
                                  "\n\t" + replaced(least, " ", "\t") + "\n\n"}) {
    EXPECT_EQ(read(form).problem.beam.energy, 10) << form;
  }
  EXPECT_EQ(read_input(write_gzip(folder / "MY INPUT.JSON.GZ", least)).problem.beam.energy, 10);
}

TEST_F(JsonInput, NamesTheKeyAndCauseOfABadValue) {
  std::pair<char const*, char const*> const cases[] = {
      {R"({"feild": [0, 0, 1]})", R"(unknown key "feild"; did you mean "field"?)"},
      {R"({"physics": {"MSC": true}})", R"(physics: unknown key "MSC"; did you mean "msc"?)"},
      {R"({"run": {"thread": 1}})", R"(run: unknown key "thread"; did you mean "threads"?)"},
      {R"({"geometry": null})", R"(the key "geometry" is required)"},
      {R"({"geometry": ""})", "geometry: expected a path"},
      {R"({"primaries": {"energy": null}})", R"(primaries: the key "energy" is required)"},
      {R"({"primaries": {"energy": -5}})",
       "primaries.energy: expected a number from 0.001 to 1e+06 MeV, found -5"},
      {R"({"primaries": {"energy": 1000001}})", "primaries.energy: expected a number from"},
      {R"({"primaries": {"energy": "10 GeV"}})", "primaries.energy: expected a number from"},
      {R"({"primaries": {"particle": ["e-", "Gamma"]}})",
       R"(primaries.particle[1]: expected one of e-, e+, gamma, found "Gamma")"},
      {R"({"primaries": {"particle": []}})", "primaries.particle: expected a list of 1 or more"},
      {R"({"primaries": {"direction": [0, 0, 0]}})", "primaries.direction: must not be zero"},
      {R"({"primaries": {"direction": "x"}})",
       "primaries.direction: expected isotropic, or a list of 3"},
      {R"({"primaries": {"position": [0, 0]}})", "primaries.position: expected a list of 3"},
      {R"({"primaries": {"events": 0}})", "primaries.events: expected a whole number from 1"},
      {R"({"primaries": {"events": 2.5}})", "primaries.events: expected a whole number from 1"},
      {R"({"primaries": {"events": 1e10, "per_event": 1e10}})",
       "primaries: per_event times events is above the limit of 1000000000000"},
      {R"({"field": [0, 0, 1e4]})", "field[2]: expected a number from -1000 to 1000 T"},
      {R"({"physics": {"list": "exact"}})", "physics.list: "},
      {R"({"primaries": {"volume": "a", "position": [0, 0, 0]}})",
       R"(primaries.position: this key cannot go with "volume")"},
      {R"({"primaries": {"volume": "a", "spot": {"radius": 1}}})", "primaries.spot: this key"},
      {R"({"primaries": {"volume": "a", "rotation": {"axis": [0, 0, 1]}}})",
       "primaries.rotation: this key"},
      {R"({"physics": true})", "physics: expected an object, found true"},
      {R"({"physics": {"msc": "true"}})", R"(physics.msc: expected true or false, found "true")"},
      {R"({"physics": {"range_cut": 0}})", "physics.range_cut: expected a number from"},
      {R"({"seed": -1})", "seed: expected a whole number from 0"},
      {R"({"run": {"mode": "GPU"}})", R"(run.mode: expected one of cpu, gpu, gpu+sync)"},
      {R"({"run": {"threads": 0}})", "run.threads: expected a whole number from 1 to 4096"}};
  for (auto const& [patch, cause] : cases) {
    EXPECT_TRUE(says(error(patched(patch)), std::string("in.json: ") + cause));
  }
}

TEST_F(JsonInput, SaysWhichPartsOfTheFormatAreNotSupported) {
  EXPECT_TRUE(
      says(error(patched(R"({"run": {"mode": "cpu+g4"}})")), "this version does not support"));
}

TEST_F(JsonInput, RefusesWhatIsNotOneJsonObject) {
  EXPECT_TRUE(says(error("[1]"), "in.json: expected an object"));
  EXPECT_TRUE(says(error(replaced(least, "10}", "10,}")), "line 3"));
  EXPECT_TRUE(says(error(replaced(least, "10", "1e999")), "1e999"));
  EXPECT_TRUE(says(error(least + least), "line 4"));
  EXPECT_TRUE(says(error(replaced(least, "10", R"(10, "energy": 20)")),
                   R"(in.json: the key "energy" is given twice)"));
  for (std::size_t size = 1; size < least.size(); ++size) {
    EXPECT_TRUE(says(error(least.substr(0, size)), "in.json: not JSON in UTF-8, or cut short"));
  }
}

TEST_F(JsonInput, LimitsSizeNestingAndKeys) {
  std::string const largest = least + std::string(mebibyte - least.size(), ' ');
  EXPECT_EQ(error(largest), "no error");
  EXPECT_TRUE(says(error(largest + " "), "in.json: the file holds more than the limit of 1 MiB"));
  EXPECT_TRUE(says(error(std::string(100'000, '[')), "nested deeper than the limit of 32"));
  std::string keys = "{";
  for (int i = 0; i <= 1000; ++i) keys += fmt::format(R"("{}": 0,)", i);
  EXPECT_TRUE(says(error(keys), "more than the limit of 1000 keys"));
}

using Rays = ScratchTest;

std::string const ray_line = R"({"origin": [1, 2, 3], "direction": [0, 0, 2], "segments": []})";

TEST_F(Rays, PassOverBlankLinesAndOtherKeys) {
  std::string const text = byte_order_mark + ray_line + "\r\n \r\n" + ray_line;
  for (auto const& file : {write("rays.jsonl", text), write_gzip(folder / "rays.gz", text)}) {
    std::vector<Ray> const rays = read_rays(file);
    ASSERT_EQ(rays.size(), 2U);
    EXPECT_EQ(list(rays[1].position), list({1, 2, 3}));
    EXPECT_EQ(list(rays[1].direction), list({0, 0, 2}));
  }
}

TEST_F(Rays, NameTheLineOfABadOne) {
  std::pair<std::string, char const*> const cases[] = {
      {replaced(ray_line, "0, 2", "0, 0"), "direction: must not be zero"},
      {replaced(ray_line, "origin", "Origin"), R"(the key "origin" is missing)"},
      {ray_line.substr(0, 20), "not JSON in UTF-8, or cut short: parse error at column 21"}};
  for (auto const& [line, cause] : cases) {
    auto const file = write("rays.jsonl", ray_line + "\n\n" + line);
    EXPECT_TRUE(says(refusal([&] { read_rays(file); }), std::string("rays.jsonl:3: ") + cause));
  }
}

class Result : public JsonInput {
 protected:
  Result() {
    detector.volumes.resize(2);
    report.transport_seconds = 2;
  }

  Json result_of(std::string const& text) {
    Input const input = read(text);
    report.options = input.options;
    return Json::parse(format_result(input, detector, report, 0.25, 6));
  }

  model::Detector detector;
  RunReport report;
};

TEST_F(Result, EchoesTheInput) {
  EXPECT_EQ(nlohmann::json(result_of(most).at("input")), nlohmann::json::parse(most));
}

TEST_F(Result, FillsInDefaultsThatCanBeRunAgain) {
  Json const echo = result_of(least).at("input");
  EXPECT_EQ(echo.at("geometry"), (folder / "a.gdml").string());
  EXPECT_EQ(echo.at("physics").at("range_cut"), 0.07);
  EXPECT_EQ(echo.at("physics").at("rayleigh"), true);
  EXPECT_EQ(result_of(echo.dump()).at("input"), echo);
  Json const in_volume = result_of(patched(R"({"primaries": {"volume": "a"}})")).at("input");
  EXPECT_EQ(result_of(in_volume.dump()).at("input"), in_volume);
}

TEST_F(Result, LeavesTheCutToRegionsThatDiffer) {
  detector.volumes[0].cuts.photon = 1;
  EXPECT_TRUE(result_of(least).at("input").at("physics").at("range_cut").is_null());
}

TEST_F(Result, HoldsTheTalliesAndRates) {
  Scores& scores = report.scores;
  scores.primaries = 4000;
  scores.total_deposit = {0.1 + 0.2, 0.5};
  scores.escaped_energy = {2, 0.25};
  scores.deposit_by_material["Pb"] = {3, 0.125};
  scores.deposit_by_volume["a \"b\""] = {4, std::nullopt};
  scores.secondaries = {{{5, 1}, {6, 2}, {7, 3}}};
  scores.secondaries_by_process["conv"] = {8, 4};
  scores.escaped_positrons = 9;
  scores.charged_steps = 30;
  scores.photon_steps = 10;
  scores.lost_tracks = 2;
  scores.lost_energy = 1.5;
  report.setup_seconds = 0.5;
  report.events = 4;

  Json const result = result_of(most);
  EXPECT_EQ(result.at("per_primary"), Json::parse(R"({
    "total_deposit": {"mean": 0.30000000000000004, "sem": 0.5},
    "escaped_energy": {"mean": 2, "sem": 0.25},
    "escaped_positrons": {"mean": 9},
    "deposit_by_material": {"Pb": {"mean": 3, "sem": 0.125}},
    "deposit_by_volume": {"a \"b\"": {"mean": 4, "sem": null}},
    "secondaries": {"e-": {"mean": 5, "sem": 1}, "e+": {"mean": 6, "sem": 2},
                    "gamma": {"mean": 7, "sem": 3}},
    "secondaries_by_process": {"conv": {"mean": 8, "sem": 4}}})"));
  EXPECT_EQ(result.at("lost"), Json::parse(R"({"tracks": 2, "energy": 1.5})"));
  EXPECT_EQ(result.at("time"), Json::parse(R"({"setup": 0.75, "transport": 2, "actions": null})"));
  EXPECT_EQ(result.at("throughput"),
            Json::parse(R"({"primaries_per_s": 2000, "events_per_s": 2, "steps_per_s": 20})"));
}

TEST_F(Result, DescribesTheDeviceOnlyIfOneRan) {
  Json const without = result_of(least);
  EXPECT_TRUE(without.at("system").at("device").is_null());
  EXPECT_TRUE(without.at("memory").at("device_peak_bytes").is_null());
  EXPECT_EQ(without.at("system").at("cpu").at("cores"), 6);

  DeviceReport& device = report.device.emplace();
  device.name = "Card";
  device.peak_memory_bytes = 5'000'000'000;
  device.kernels = {{"step", 96, 16, 0.25}};
  report.action_seconds["step"] = 1.5;
  Json const with = result_of(most);
  EXPECT_EQ(with.at("system").at("device").at("name"), "Card");
  EXPECT_EQ(with.at("system").at("kernels"), Json::parse(R"(
    [{"name": "step", "registers": 96, "local_bytes": 16, "occupancy": 0.25}])"));
  EXPECT_EQ(with.at("memory").at("device_peak_bytes"), 5'000'000'000);
  EXPECT_EQ(with.at("time").at("actions").at("step"), 1.5);
}

TEST_F(Result, SurvivesAPathThatIsNotUtf8) {
  Input input = read(least);
  input.geometry = "/caf\xE9/a.gdml";
  EXPECT_EQ(Json::parse(format_result(input, detector, report, 0, 1)).at("input").at("geometry"),
            "/caf\uFFFD/a.gdml");
}

}  // namespace
}  // namespace shower
