#include "catalog/problem.hpp"
#include "results/stored_digests.hpp"
#include "tests/workspace.hpp"

namespace bench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// An engine behind a wrapper script, whose `surfaces` does not take `beta`.
class Digests : public Workspace {
 protected:
  Digests() {
    patch("engine.json",
          R"({"info": {"navigators": ["solids", "surfaces"]}, "surfaces": {"salt": "s-"}})");
    set_fault("beta/cpu,surfaces", "decline");
    write_engine("wrapper", "{}");
    EXPECT_EQ(digests({"--store"}).code, 0);
  }

  ProcessResult digests(Words arguments) const {
    arguments.insert(arguments.begin(),
                     {"digests", "--problems", "problems", "--engine", "wrapper"});
    return showerbench(arguments);
  }

  /// The status of each case.
  Words check(int exit_code, Words arguments = {"--mode", "cpu"}) const {
    arguments.emplace_back("--json");
    auto const process = digests(arguments);
    EXPECT_EQ(process.code, exit_code) << process.log;
    Json const cases = Json::parse(process.output).at("cases");
    Words found;
    for (Json const& each : cases) found.push_back(each.at("status"));
    return found;
  }

  Path const file = "problems/digests/stored.json";
};

TEST_F(Digests, DifferenceIsNamedAndFails) {
  EXPECT_THAT(check(0), ElementsAre("same", "same", "same", "skipped"));
  set_fault("alpha/gpu,surfaces", "other-digest");
  Words const on_gpu = {"--mode", "gpu", "--filter", "alpha"};
  EXPECT_THAT(check(1, on_gpu), ElementsAre("same", "differs"));
  EXPECT_THAT(digests(on_gpu).output,
              testing::ContainsRegex("alpha/gpu,surfaces +differs +s-4 +other"));
}

TEST_F(Digests, GeometryThatWasTakenBeforeMustStillBe) {
  set_fault("alpha/cpu,surfaces", "decline");
  EXPECT_THAT(check(1), ElementsAre("same", "failed", "same", "skipped"));
}

TEST_F(Digests, ChangedProblemIsStaleUntilItIsStoredAgain) {
  write("problems/alpha.gdml", "<gdml></gdml>");
  patch("problems/beta.json", R"({"digest_primaries": 5})");
  EXPECT_THAT(check(2), ElementsAre("stale", "stale", "stale", "skipped"));
  digests({"--store", "--filter", "beta"});
  add_problem("gamma");
  EXPECT_THAT(check(2),
              ElementsAre("stale", "stale", "same", "skipped", "not-stored", "not-stored"));
}

TEST_F(Digests, AbsentFileIsSkippedAndKeepsItsEntry) {
  Json const before = read(file);
  std::filesystem::remove(root / "problems/alpha.gdml");
  EXPECT_THAT(digests({"--store"}).output, HasSubstr("alpha.gdml was not found"));
  EXPECT_EQ(read(file), before);
  // Nothing was compared.
  EXPECT_THAT(check(1, {"--mode", "cpu", "--filter", "alpha"}), ElementsAre("skipped", "skipped"));
}

TEST_F(Digests, BadInputIsRefusedBeforeAnythingRuns) {
  take_inputs();
  write_engine("wrapper", R"({"info": {"modes": ["cpu"], "navigators": null}})");
  expect_refusal(digests({"--mode", "gpu"}), "has no gpu mode");
  expect_refusal(digests({"--navigator", "surfaces"}), "has no surfaces navigator");
  expect_refusal(digests({"--filter", "delta"}), "matches no problem");
  expect_refusal(digests({"--file", "none.json"}), "none.json: no digests are stored there");
  Json twice = read(file);
  twice["digests"][1] = twice["digests"][0];
  write(file, twice.dump());
  expect_refusal(digests({}), "digests[1]: an earlier entry");
  EXPECT_THAT(take_inputs(), IsEmpty());
}

TEST(ShippedDigests, CoverEveryProblemAndNoneIsStale) {
  Path const folder = SHOWERBENCH_SOURCE_DIR "/problems";
  StoredDigests const stored = load_stored_digests(folder / "digests/stored.json");
  for (Problem const& problem : load_problems(folder)) {
    SCOPED_TRACE(problem.name + "; 'showerbench digests --store' renews them");
    bool const was_never_run = problem.description.ends_with("never yet run");
    EXPECT_NE(stored.contains({problem.name, "solids"}), problem.is_hadronic() || was_never_run);
    GeometryLookup const files = find_geometry(problem, {});
    for (auto const& [key, entry] : stored) {
      if (key.first != problem.name) continue;
      EXPECT_EQ(entry.primaries, problem.digest_primaries);
      EXPECT_TRUE(!files.file || entry.input_sha256 == files.input_sha256);
    }
  }
}

TEST(ShippedDigests, AreThoseOfTheBuiltEngine) {
  auto const process = run_process(
      {{SHOWERBENCH_PROGRAM, "digests", "--mode", "cpu", "--filter", "testem15", "--filter",
        "testem3-flat+field+msc", "--filter", "solenoid-collider+map+msc"}});
  EXPECT_EQ(process.code, 0) << process.output << process.log
                             << "If the change is intended, run 'showerbench digests --store'.";
  EXPECT_THAT(process.output, HasSubstr("6 cases: 6 same."));
}

}  // namespace
}  // namespace bench
