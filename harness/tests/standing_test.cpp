// A bad verdict stands until a measurement clears it, or a person accepts it.

#include <random>

#include "support/dates.hpp"
#include "tests/building.hpp"

namespace bench {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr char wrong_physics[] = R"({"salt": "b", "deposit": 11})";

class Verdicts : public Nightly {
 protected:
  Verdicts() { patch("systems/rig.json", R"({"modes": ["cpu"]})"); }

  int night_of(std::string const& changes) {
    write_engine("source/engine", changes);
    return whole_night();
  }
  Words bad() const { return bad_verdicts({"check"}); }
  int accept(Words arguments) const {
    arguments.insert(arguments.begin(), {"accept", "--reason", "intended"});
    return showerbench(arguments).code;
  }
  void gzip(Path const& folder) const {
    ASSERT_TRUE(run_process({{"gzip", "-rq", folder}}).succeeded());
  }

  /// A night of another system.
  void run_on(std::string const& system, std::string const& changes) const {
    write("systems/" + system + ".json", read("systems/rig.json").dump());
    write_engine("other", changes);
    showerbench({"run", "--system", system, "--problems", "problems", "--engine", "other"});
  }
};

TEST_F(Verdicts, ConfirmedSlowdownIsNotClearedByAFastNight) {
  for (int const rate : {100, 96, 104, 97, 103}) {
    patch("engine.json", Json{{"rates", {{"cpu", rate}}}}.dump());
    whole_night();
  }
  // The machine is 10% faster on the second night, and the program as slow as it was.
  for (int const rate : {95, 110}) {
    patch("engine.json", Json{{"rates", {{"cpu", rate}}}}.dump());
    EXPECT_EQ(night_of(R"({"slowdown": 1.1})"), 1);
    EXPECT_THAT(bad(), ElementsAre("alpha/cpu time slower"));
  }
  EXPECT_EQ(night_of(R"({"mended": true})"), 0);
}

TEST_F(Verdicts, NoEditOfTheInputClearsPhysics) {
  whole_night();
  EXPECT_EQ(night_of(wrong_physics), 1);
  write("problems/alpha.gdml", "<!-- A comment. --><gdml/>");
  EXPECT_EQ(whole_night(), 1);
  patch("problems/alpha.json", R"({"input": {"seed": 2}})");
  for (int again = 0; again < 2; ++again) EXPECT_EQ(whole_night(), 1);
  EXPECT_THAT(bad(), ElementsAre("alpha/cpu physics incompatible"));
  EXPECT_EQ(night_of(R"({"salt": "c"})"), 0);
}

TEST_F(Verdicts, FaultThatComesWithANewInputIsFoundByTheOldExecutable) {
  whole_night();
  patch("problems/alpha.json", R"({"input": {"seed": 2}})");
  EXPECT_EQ(night_of(R"({"salt": "b", "deposit": 11, "slowdown": 1.2, "memory": 9e7})"), 1);
  EXPECT_THAT(bad(), ElementsAre("alpha/cpu physics incompatible", "alpha/cpu time slower",
                                 "alpha/cpu memory larger"));
}

TEST_F(Verdicts, EachCaseIsJudgedAndAgedByItsOwnNewestResult) {
  set_fault("alpha/cpu", "refuse");
  night();
  night({"--filter", "beta"});
  EXPECT_THAT(bad(), ElementsAre("alpha/cpu completion failed"));
  EXPECT_EQ(accept({}), 1);

  set_fault("alpha/cpu", "");
  patch(night() / "summary.json",
        Json{{"started", format_date(std::time(nullptr) - 200'000)}}.dump());
  for (int again = 0; again < 3; ++again) night({"--filter", "beta"});
  EXPECT_THAT(bad(), ElementsAre("alpha/cpu completion stale"));
  EXPECT_EQ(accept({}), 0);
  EXPECT_THAT(bad(), IsEmpty());
}

TEST_F(Verdicts, DoseThatMovesBetweenPlanesIsIncompatible) {
  patch("problems/alpha.json",
        R"({"input": {"dose": {}, "primaries": {"direction": [0, -1, 0]}}})");
  night_of(R"({"curve": [1, 2]})");
  EXPECT_EQ(take_inputs().back()["dose"]["curve"], "y");
  EXPECT_EQ(night_of(R"({"salt": "b", "curve": [1.2, 1.8]})"), 1);
  EXPECT_THAT(verdict("alpha/cpu", "physics")["message"].dump(), HasSubstr("depth_dose["));
}

TEST_F(Verdicts, MisspeltSystemStartsNoHistory) {
  whole_night();
  auto const process = showerbench({"nightly", "--system", "rgi", "--engine", FAKE_ENGINE});
  EXPECT_EQ(process.code, 2);
  EXPECT_THAT(process.log, AllOf(HasSubstr("no file and no results"), HasSubstr("rig")));
  EXPECT_FALSE(std::filesystem::exists(root / "results/rgi"));
}

TEST_F(Verdicts, IncludedFileIsPartOfTheInputAndOldHashesCarryOn) {
  write("problems/alpha.gdml", R"(<!DOCTYPE gdml [<!ENTITY m SYSTEM "parts/m.xml">]><gdml/>)");
  night();
  write("problems/parts/m.xml", "lead");
  night();
  EXPECT_EQ(verdict("alpha/cpu", "physics")["verdict"], "identical");
  write("problems/parts/m.xml", "iron");
  patch("engine.json", wrong_physics);
  night({"--filter", "alpha"});
  EXPECT_EQ(verdict("alpha/cpu", "physics")["verdict"], "input-changed");
}

TEST_F(Verdicts, SystemsMustAgreeOnADigest) {
  night();
  run_on("twin", "{}");
  EXPECT_EQ(showerbench({"check", "--all"}).code, 0);
  run_on("odd", R"({"salt": "b"})");
  auto const all = showerbench({"check", "--all", "--quiet"});
  EXPECT_EQ(all.code, 1);
  EXPECT_THAT(all.output, AllOf(HasSubstr("odd: BAD"), HasSubstr("systems-differ"),
                                HasSubstr("twin has"), testing::Not(HasSubstr("rig: BAD"))));
  auto const own = showerbench({"check", "--system", "rig", "--quiet"});
  EXPECT_EQ(own.code, 0);
  EXPECT_THAT(own.log, HasSubstr("bad, and left out here: odd"));
  EXPECT_EQ(accept({"--system", "odd"}), 0);
  EXPECT_EQ(showerbench({"check", "--all"}).code, 0);
}

TEST_F(Verdicts, NoDigestIsPromisedForAnotherCommitOrADirtyOne) {
  night();
  run_on("newer", R"({"salt": "b", "info": {"build": {"commit": "def"}}})");
  run_on("dirty", R"({"salt": "c", "info": {"build": {"dirty": true}}})");
  EXPECT_EQ(showerbench({"check", "--all"}).code, 0);
}

TEST_F(Verdicts, OneAspectIsAcceptedAndWithdrawn) {
  whole_night();
  night_of(R"({"salt": "b", "deposit": 11, "slowdown": 1.3})");
  EXPECT_EQ(accept({"--aspect", "time"}), 0);
  whole_night();
  EXPECT_THAT(bad(), ElementsAre("alpha/cpu physics incompatible"));
  EXPECT_EQ(accept({"--aspect", "physics"}), 0);
  EXPECT_EQ(whole_night(), 0);
  EXPECT_EQ(showerbench({"accept", "--undo"}).code, 0);
  EXPECT_THAT(bad(), ElementsAre("alpha/cpu physics incompatible"));
  EXPECT_EQ(showerbench({"accept", "--undo"}).code, 0);
  EXPECT_EQ(bad().size(), 2U);
  expect_refusal(showerbench({"accept", "--undo"}), "nothing is accepted");
}

TEST_F(Verdicts, ZippingOrLosingOldRunsChangesNone) {
  for (int again = 0; again < 2; ++again) whole_night();
  gzip(runs().back());
  std::filesystem::remove_all(runs().back() / "cases");
  EXPECT_THAT(bad(), IsEmpty());
  for (int again = 0; again < 2; ++again) night_of(wrong_physics);
  auto const incompatible = ElementsAre("alpha/cpu physics incompatible");
  gzip(runs().at(2) / "cases");
  EXPECT_THAT(bad(), incompatible);
  for (int again = 0; again < 2; ++again) std::filesystem::remove_all(runs().back());
  EXPECT_THAT(bad(), incompatible);
  EXPECT_EQ(whole_night(), 1);
  EXPECT_EQ(night_of("{}"), 0);
}

TEST_F(Verdicts, AnAcceptanceCanBeWithdrawnAfterPruning) {
  for (int again = 0; again < 3; ++again) whole_night();
  for (int again = 0; again < 3; ++again) night_of(wrong_physics);
  accept({});
  for (int again = 0; again < 3; ++again) whole_night();
  EXPECT_EQ(showerbench({"prune", "results", "--keep", "1"}).code, 0);
  EXPECT_FALSE(is_stored(runs().at(1) / "cases/alpha/cpu.json"));
  EXPECT_EQ(whole_night(), 0);
  EXPECT_EQ(showerbench({"accept", "--undo"}).code, 0);
  EXPECT_THAT(bad(), ElementsAre("alpha/cpu physics incompatible"));
  EXPECT_EQ(night_of("{}"), 0);
}

TEST_F(Verdicts, APrunedRunIsNotResumed) {
  Path const first = night();
  Json const before = read(first / "summary.json");
  EXPECT_EQ(showerbench({"prune", "results", "--keep", "0"}).code, 0);
  EXPECT_THAT(run({"--resume"}).log, HasSubstr("no run to resume"));
  EXPECT_EQ(runs().size(), 2U);
  EXPECT_EQ(Json::parse(showerbench({"show", first, "--json"}).output), before);
}

TEST_F(Verdicts, ScatteredRepeatsAreInconclusive) {
  Path const first = night({"--filter", "alpha"});
  Path const second = night({"--filter", "alpha"});
  Json scattered = read(second / "summary.json");
  scattered["cases"][0]["rates"] = {40, 60, 90, 130, 190};
  write(second / "summary.json", scattered.dump());
  Json const all = Json::parse(showerbench({"compare", first, second, "--json"}).output);
  EXPECT_EQ(all["systems"][0]["cases"][0]["time"]["verdict"], "inconclusive");
}

/// Faults, mends, acceptances, edits, runs by hand, pruning and lost files, in a random order.
class RandomHistory : public Verdicts, public testing::WithParamInterface<int> {
 protected:
  /// How many times the physics, the time and the memory have been made worse.
  using Levels = std::array<int, 3>;

  struct Program {
    Levels levels{};
    bool fails = false;  ///< On `alpha`.
  };

  int draw(int count) { return static_cast<int>(random_() % count); }

  void build() {
    auto const [physics, time, memory] = source.levels;
    write_engine("source/engine", Json{{"version", ++builds_},
                                       {"salt", std::to_string(physics)},
                                       {"deposit", 10 + physics},
                                       {"slowdown", std::pow(1.25, time)},
                                       {"memory", 50'000'000 << memory},
                                       {"faults", {{"alpha/cpu", source.fails ? "refuse" : ""}}}}
                                      .dump());
  }

  void saw(std::string const& problem) {
    bool const fails = source.fails && problem == "alpha";
    seen[problem] = {fails ? seen[problem].levels : source.levels, fails};
    if (!fails) has_new_input[problem] = false;
  }

  void whole() {
    run_process(building("nightly", {"--no-report", "--repeats", "3"}));
    last_whole = date_back();
    for (char const* const problem : {"alpha", "beta"}) saw(problem);
  }

  void by_hand(std::string const& problem) {
    // With no old executable, nothing could tell a new fault from a new input.
    if (has_new_input[problem] && seen[problem].levels != source.levels) return;
    run_process(
        on_rig("run", {"--filter", problem, "--repeats", "3", "--engine", "source/engine"}));
    date_back();
    saw(problem);
  }

  void edit(std::string const& problem) {
    has_new_input[problem] = true;
    if (draw(2) == 0) return write("problems/" + problem + ".gdml", std::to_string(random_()));
    patch("problems/" + problem + ".json", Json{{"input", {{"seed", draw(1000)}}}}.dump());
  }

  void lose() {
    std::vector<Path> old = runs();
    std::erase_if(old, [&](Path const& run) { return run >= last_whole; });
    if (old.empty()) return;
    Path const run = old[draw(static_cast<int>(old.size()))];
    switch (draw(4)) {
      case 0:
        return gzip(run);
      case 1:
        return write(run / "cases/alpha/cpu.json", "{");
      default:
        std::filesystem::remove_all(draw(2) == 0 ? run : run / "cases");
    }
  }

  void accept_one(int aspect) {
    source.fails = false;
    build();
    whole();
    accept({"--aspect", std::array{"physics", "time", "memory"}[aspect]});
    accepted[aspect] = source.levels[aspect];
  }

  std::string step() {
    std::string const problem = draw(2) == 0 ? "alpha" : "beta";
    int const aspect = draw(3);
    int const kind = draw(12);
    if (kind < 2) ++source.levels[aspect];
    if (kind == 2) source.fails = !source.fails;
    if (kind == 3) source.levels[aspect] = accepted[aspect];
    if (kind <= 3) build();
    if (kind == 4) accept_one(aspect);
    if (kind == 5 || kind == 6) edit(problem);
    if (kind == 7 || kind == 8) lose();
    if (kind == 9) by_hand(problem);
    if (kind < 2 || kind > 9) whole();
    return std::to_string(kind) + ":" + problem + ":" + std::to_string(aspect) + " ";
  }

  bool has_standing_fault() const {
    return std::ranges::any_of(seen, [&](auto const& each) {
      return each.second.fails || each.second.levels != accepted;
    });
  }

  Program source;
  Levels accepted{};
  std::map<std::string, Program> seen;
  std::map<std::string, bool> has_new_input;
  Path last_whole;

 private:
  std::mt19937 random_{static_cast<unsigned>(GetParam())};
  int builds_ = 0;
};

TEST_P(RandomHistory, IsBadWhileAFaultStandsAndGoodOnceAllAreGone) {
  build();
  whole();
  std::string steps;
  for (int count = 0; count < 16; ++count) {
    steps += step();
    if (count % 4 == 3) {
      std::string const before = showerbench({"check", "--json"}).output;
      ASSERT_EQ(showerbench({"prune", "results", "--keep", "1"}).code, 0) << steps;
      ASSERT_EQ(showerbench({"check", "--json"}).output, before) << steps;
    }
    if (!has_standing_fault()) continue;
    ASSERT_EQ(showerbench({"check"}).code, 1) << steps;
  }
  for (int aspect = 0; aspect < 3; ++aspect) {
    if (draw(2) == 0 && source.levels[aspect] != accepted[aspect]) accept_one(aspect);
  }
  source = {accepted};
  build();
  whole();
  auto const check = showerbench({"check", "--quiet"});
  EXPECT_EQ(check.code, 0) << steps << "\n" << check.output;
}

int history_count() {
  char const* const count = std::getenv("SHOWERBENCH_HISTORIES");
  return count != nullptr ? std::atoi(count) : 6;
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomHistory, testing::Range(0, history_count()));

}  // namespace
}  // namespace bench
