#include "runner/instructions.hpp"
#include "tests/building.hpp"

namespace bench {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Gate : public Building {
 protected:
  Gate() : base(commit("Start")) {}

  void change(std::string const& changes, std::string const& message = "Change") const {
    write_engine("source/engine", changes);
    commit(message);
  }
  Command gate(Words arguments = {}) const {
    arguments.insert(arguments.end(), {base + "..HEAD", "--no-instructions"});
    return building("gate", arguments);
  }
  Words bad(Words const& arguments = {}) const {
    Words const words = gate(arguments).arguments;
    return bad_verdicts({words.begin() + 1, words.end()});
  }

  std::string base;
};

TEST_F(Gate, PassesAChangeThatOnlyMovesTheRandomNumbers) {
  change(R"({"salt": "b", "deposit": 10.01})");
  auto const process = run_process(gate({"--markdown", "comment.md", "--junit", "gate.xml"}));
  EXPECT_EQ(process.code, 0) << process.log;
  EXPECT_THAT(process.output,
              AllOf(HasSubstr(" passes\n"), HasSubstr("| alpha/gpu | ok | compatible"),
                    testing::Not(HasSubstr("beta"))));
  EXPECT_EQ(read_file(root / "comment.md", mebibyte), process.output);
  EXPECT_THAT(read_file(root / "gate.xml", mebibyte), HasSubstr(R"(failures="0")"));
  EXPECT_EQ(git({"status", "--porcelain"}), "");
}

TEST_F(Gate, FindsEachAspectAndTakesItsTrailer) {
  std::string const worse = R"({"salt": "b", "deposit": 11, "slowdown": 1.1, "memory": 9e7})";
  change(worse);
  Words const one = {"--filter", "beta/cpu"};
  EXPECT_THAT(bad(one), ElementsAre("beta/cpu physics incompatible", "beta/cpu time slower",
                                    "beta/cpu memory larger"));
  change(worse, "Say so\n\nShowerbench-Accept: time, memory beta\nShowerbench-Accept: phisics");
  EXPECT_THAT(bad(one), ElementsAre("beta/cpu physics incompatible"));
  EXPECT_THAT(run_process(gate(one)).output, AllOf(HasSubstr("phisics' names no aspect"),
                                                   HasSubstr("`Showerbench-Accept: physics`")));
  change(worse, "Say so again\n\nshowerbench-accept: physics");
  EXPECT_THAT(bad(one), IsEmpty());
}

TEST_F(Gate, NoTrailerExcusesAFailureOrABrokenBuild) {
  change(R"({"faults": {"alpha/cpu": "refuse", "alpha/gpu": "unbalanced"}})",
         "Hope\n\nShowerbench-Accept: completion,physics");
  EXPECT_THAT(bad(), ElementsAre("alpha/cpu completion failed", "alpha/gpu physics unbalanced"));
  std::filesystem::remove(root / "source/engine");
  commit("Break");
  EXPECT_THAT(bad(), ElementsAre(HasSubstr("the build failed")));
}

TEST_F(Gate, JudgesABranchAgainstWhereItBegan) {
  git({"checkout", "-q", "-b", "topic"});
  change(
      R"({"system": {"kernels": [{"name": "step", "registers": 128, "local_bytes": 0, "occupancy": 1}]}})");
  git({"checkout", "-q", "-b", "trunk", base});
  change(R"({"slowdown": 0.5})");
  EXPECT_EQ(run_process(building("gate", {"trunk..topic", "--no-instructions"})).code, 0);
  expect_refusal(run_process(building("gate", {"trunk..trunk~1"})), "must come before");
}

TEST_F(Gate, NamesAKernelWhoseRegistersGrew) {
  auto const with = [](int registers) {
    Json const step = {
        {"name", "step"}, {"registers", registers}, {"local_bytes", 0}, {"occupancy", 1}};
    return Json{{"system", {{"kernels", {step}}}}}.dump();
  };
  write_engine("source/engine", with(96));
  base = commit("Kernels");
  change(with(128));
  EXPECT_THAT(run_process(gate()).output, HasSubstr("step went from 96 to 128 registers"));
}

/// Takes an adapter's name. The program is `fake_worker`, whose work is in the tree's file.
class CountedWork : public Building, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (!has_valgrind()) GTEST_SKIP() << "there is no valgrind";
    std::filesystem::remove(root / "source/engine");
    std::filesystem::create_symlink(FAKE_WORKER, root / "source/engine");
    patch("systems/rig.json", R"({"modes": ["cpu"]})");
    for (int const percent : {0, 0, 2, 2}) {
      write("source/percent", std::to_string(percent));
      commits.push_back(commit("Change"));
    }
  }

  ProcessResult perform(std::string const& command, Words arguments) const {
    arguments.insert(arguments.end(), {"--adapter", GetParam(), "--seconds", "0.03"});
    return run_process(building(command, arguments));
  }

  Words commits;
};

TEST_P(CountedWork, GateSeesTwoPercentAndNamesTheInlinedFunction) {
  auto const work = [&](int from) {
    auto const process = perform("gate", {commits[from] + ".." + commits[from + 1], "--json"});
    return Json::parse(process.output)["systems"][0]["cases"].at(0)["work"];
  };
  EXPECT_EQ(work(0)["verdict"], "unchanged");
  Json const more = work(1);
  EXPECT_EQ(more["verdict"], "more-work");
  EXPECT_NEAR(more["ratio"].get<double>(), 1.02, 0.002);
  EXPECT_THAT(more["message"].dump(), HasSubstr("sample_angle (+"));
}

TEST_P(CountedWork, BisectFindsIt) {
  auto const process = perform("bisect", {commits[0] + "..HEAD", "--for", "work", "--json"});
  ASSERT_EQ(process.code, 0) << process.log;
  EXPECT_EQ(Json::parse(process.output)["commit"], commits[2]);
}

TEST_P(CountedWork, NightlyRecordsIt) {
  for (int const index : {1, 2}) {
    git({"checkout", "-q", commits[index]});
    perform("nightly", {"--no-report", "--repeats", "1"});
    date_back();
  }
  auto const count = [&](Path const& run) {
    return read(run / "summary.json")["cases"].at(0)["instructions"].get<double>();
  };
  EXPECT_NEAR(count(runs().at(0)) / count(runs().at(1)), 1.02, 0.002);
}

INSTANTIATE_TEST_SUITE_P(Adapters, CountedWork, testing::Values("google-benchmark", "command"));

}  // namespace
}  // namespace bench
