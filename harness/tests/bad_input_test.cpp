#include "tests/workspace.hpp"

namespace bench {
namespace {

class BadInput : public Workspace {
 protected:
  /// Each patch is applied to the sound file, and paired with the message that it must get.
  void expect_refusals(std::string const& file,
                       std::vector<std::pair<std::string, std::string>> const& patches) const {
    std::string const sound = read(file).dump();
    std::string const place = file + ": ";
    for (auto const& [changes, message] : patches) {
      patch(file, changes);
      expect_refusal(run(), place + message);
      write(file, sound);
    }
  }
};

TEST_F(BadInput, ProblemFile) {
  expect_refusals(
      "problems/beta.json",
      {{R"({"suits": []})", R"(unknown key "suits"; did you mean "suites"?)"},
       {R"({"remarks": ""})", R"(unknown key "remarks"; the keys are format, description, )"},
       {R"({"suites": ["fast"]})", R"(suites[0]: expected one of quick, full, found "fast")"},
       {R"({"format": 3})", "format: expected 1 to 2"},
       {R"({"geometry": null})", R"(the key "geometry" is missing)"},
       {R"({"geometry": {"file": "a", "source": "b", "sha256": "c"}})",
        "geometry.sha256: expected 64 hexadecimal digits"},
       {R"({"digest_primaries": 2.5})", "digest_primaries: expected a whole number"},
       {R"({"input": {"primaries": {"per_event": -1}}})",
        "input.primaries.per_event: expected a whole number, 1 or more, found -1"},
       {R"({"input": {"run": {}}})", "input.run: the harness sets this key"}});
}

TEST_F(BadInput, SystemFile) {
  expect_refusals("systems/rig.json",
                  {{R"({"cpu": {"cores": 0}})", "cpu.cores: expected a whole number from 1"},
                   {R"({"modes": ["cpu", "cuda"]})", "modes[1]: expected one of cpu, gpu"},
                   {R"({"modes": ["cpu", "cpu"]})", "modes[1]: this mode is given twice"},
                   {R"({"modes": []})", "modes: expected at least one mode"},
                   {R"({"gpus": []})", "modes[1]: this mode needs a GPU"},
                   {R"({"name": "../up"})", "a system's name is also a folder's"}});
}

TEST_F(BadInput, TextThatIsNotSoundJson) {
  write("problems/beta.json", "{\"format\": 1,\n\"geome");
  expect_refusal(run(),
                 "problems/beta.json: not JSON in UTF-8, or cut short: parse error at line 2");
  write("problems/beta.json", R"({"format": 1, "format": 1})");
  expect_refusal(run(), R"(problems/beta.json: the key "format" is given twice)");
  write("problems/beta.json", std::string(100'000, '['));
  expect_refusal(run(), "problems/beta.json: nested deeper than the limit");
}

TEST_F(BadInput, OptionsOfRunOnAMachineWithNoSystemFile) {
  std::filesystem::remove(root / "systems/rig.json");
  expect_refusal(run({"--resume", "--filter", "alpha", "--filter", "bet\na"}),
                 "--filter 'bet a' matches no case");
  expect_refusal(run({"--suite", "fast"}), "--suite");
  expect_refusal(run({"--repeats", "0"}), "--repeats: expected a number from 1");
  expect_refusal(run({"--timeout", "nan"}), "--timeout: expected a number");
  expect_refusal(run({"--data", "absent"}), "absent");
  expect_refusal(run({"--results", "engine.json"}), "cannot write there");
  expect_refusal(showerbench({"run", "--engine", "absent"}), "absent: no program to run there");
  expect_refusal(showerbench({"run", "--system", "absent.json"}), "absent.json: cannot read it");
  EXPECT_FALSE(std::filesystem::exists(root / "results"));
}

TEST_F(BadInput, Commands) {
  expect_refusal(showerbench({}), "give a command");
  expect_refusal(showerbench({"rnu"}), "rnu");
  expect_refusal(showerbench({"show", "problems"}), "problems: no run there");
  expect_refusal(showerbench({"show", "absent"}), "absent: cannot read it");
}

TEST_F(BadInput, Summary) {
  run({"--filter", "alpha/cpu"});
  Json damaged = summary();
  damaged["cases"][0]["status"] = "fine";
  write(runs()[0] / "summary.json", damaged.dump());
  expect_refusal(showerbench({"show", "results"}),
                 "summary.json: cases[0].status: expected one of");
}

}  // namespace
}  // namespace bench
