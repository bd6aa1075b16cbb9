#include <set>

#include "tests/workspace.hpp"

namespace bench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// `alpha` writes its hits.
class Outputs : public Workspace {
 protected:
  Outputs() { patch("problems/alpha.json", R"({"input": {"deposits": "../hits.h5"}})"); }

  std::vector<Path> leftovers() const { return entries_in(root / ".showerbench/outputs"); }
};

TEST_F(Outputs, EachProcessHasAFolderOfItsOwnThatGoesWithIt) {
  patch("systems/rig.json",
        R"({"instances": 2, "bind": "none", "cpu": {"cores": 2}, "modes": ["cpu"]})");
  auto const process = run({"--filter", "alpha"});
  ASSERT_EQ(process.code, 0) << process.log;
  std::set<Path> folders;
  for (Json const& input : take_inputs()) {
    Path const file = input["deposits"].get<std::string>();
    EXPECT_EQ(file.parent_path().parent_path(), root / ".showerbench/outputs");
    EXPECT_TRUE(folders.insert(file.parent_path()).second);
  }
  EXPECT_THAT(leftovers(), IsEmpty());
  Json const stored = read(runs().at(0) / "cases/alpha/cpu.json");
  EXPECT_EQ(stored["engine_result"]["input"]["deposits"], "hits.h5");
}

TEST_F(Outputs, NothingIsLeftByACrashOrATimeOut) {
  set_fault("alpha/cpu", "killed");
  set_fault("alpha/gpu", "hang");
  run({"--filter", "alpha", "--timeout", "0.5"});
  EXPECT_THAT(statuses(), ElementsAre("alpha/cpu out-of-memory", "alpha/gpu timeout"));
  EXPECT_THAT(leftovers(), IsEmpty());
  EXPECT_THAT(read(runs().at(0) / "cases/alpha/cpu.json").dump(), Not(HasSubstr("outputs")));
}

TEST_F(Outputs, NothingIsLeftWhenTheHarnessIsKilled) {
  set_fault("alpha/cpu", "kill-harness");
  Command command = on_rig("run", {"--filter", "alpha/cpu", "--engine", FAKE_ENGINE});
  EXPECT_EQ(run_process(command).ending, Ending::signalled);
  EXPECT_THAT(processes_left(), IsEmpty());
  EXPECT_THAT(leftovers(), IsEmpty());
}

TEST_F(Outputs, WhatCannotWriteThemIsUnsupported) {
  patch("systems/rig.json", R"({"modes": ["cpu", "gpu", "cpu+g4"]})");
  patch("engine.json", R"({"info": {"modes": ["cpu", "gpu", "cpu+g4"]}, "rates": {"cpu+g4": 1}})");
  set_fault("alpha/cpu", "older");
  set_fault("alpha/gpu", "decline");
  set_fault("alpha/cpu+g4", "decline");
  run({"--filter", "alpha"});
  EXPECT_THAT(statuses(),
              ElementsAre("alpha/cpu unsupported", "alpha/gpu failed", "alpha/cpu+g4 unsupported"));
}

}  // namespace
}  // namespace bench
