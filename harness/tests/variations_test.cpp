#include "results/case_result.hpp"
#include "tests/workspace.hpp"

namespace bench {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A system that leaves the choices open, and an engine that has them all. Each tally is
/// `[mean, rms]`.
class Variations : public Workspace {
 protected:
  Variations() {
    patch("systems/rig.json", R"({"precisions": null, "modes": ["cpu", "gpu", "mixed"]})");
    patch("engine.json", R"({
        "info": {"navigators": ["solids", "surfaces"], "precisions": ["double", "single"]},
        "tallies": {"deposit_by_material": {"lead": [80, 0.1], "argon": [20, 0.1]}},
        "single": {"salt": "f-", "rates": {"cpu": 125, "gpu": 10000}},
        "surfaces": {"salt": "s-", "rates": {"cpu": 50, "gpu": 4000}}})");
  }

  /// The second halves of the names of `alpha`'s cases.
  Words listed(Words arguments) const {
    arguments.emplace_back("--json");
    auto const all = JsonNode::parse(run_process(on_rig("list", arguments)).output, "the list");
    Words names;
    for (JsonNode const& node : all["cases"].elements()) {
      if (Case const key = read_case(node); key.problem == "alpha") names.push_back(key.variant());
    }
    return names;
  }

  Words const alpha = {"--filter", "alpha"};
};

TEST_F(Variations, FullSuiteVariesEachAloneOnCpuAndGpu) {
  EXPECT_THAT(listed({}), ElementsAre("cpu", "cpu,single", "cpu,surfaces", "gpu", "gpu,single",
                                      "gpu,surfaces", "mixed"));
  EXPECT_THAT(listed({"--suite", "quick"}), ElementsAre("cpu", "gpu", "mixed"));
  EXPECT_THAT(listed({"--filter", "alpha/gpu"}), ElementsAre("gpu"));
  EXPECT_THAT(listed({"--filter", "*,single"}), ElementsAre("cpu,single", "gpu,single"));
}

TEST_F(Variations, OptionsComeBeforeTheEngineAndTheSystem) {
  patch("systems/rig.json", R"({"modes": ["mixed", "g4"], "precisions": ["single"]})");
  EXPECT_THAT(listed({"--suite", "quick"}), ElementsAre("mixed,single"));
  EXPECT_THAT(listed({"--navigator", "solids,surfaces"}),
              ElementsAre("mixed,single", "mixed,surfaces,single", "g4"));
  patch("systems/rig.json", R"({"engines": [{"adapter": "shower-sim", "precision": "double"}]})");
  EXPECT_THAT(listed({}), ElementsAre("mixed", "g4"));
  EXPECT_THAT(listed({"--precision", "single", "--filter", "*/mixed"}),
              ElementsAre("mixed,single"));

  expect_refusal(run({"--precision", "half"}), "half not in {double,single}");
  patch("systems/rig.json", R"({"navigators": ["orange"]})");
  expect_refusal(run(), "navigators[0]: ");
}

TEST_F(Variations, SpeedupsAreOverTheMatchingCase) {
  auto const process = run(alpha);
  ASSERT_EQ(process.code, 0) << process.log;
  auto const figure = [&](char const* name, char const* key) {
    return row(name).at(key).get<double>();
  };
  EXPECT_NEAR(figure("alpha/gpu,single", "speedup"), 80, 1e-9);
  EXPECT_NEAR(figure("alpha/gpu,single", "speedup_double"), 2, 1e-9);
  EXPECT_NEAR(figure("alpha/cpu,surfaces", "speedup_solids"), 0.5, 1e-9);
  EXPECT_EQ(row("alpha/gpu")["speedup_double"], nullptr);
  EXPECT_EQ(row("alpha/gpu,single")["primaries"], 2 * row("alpha/gpu")["primaries"].get<int>());
  EXPECT_THAT(process.output, HasSubstr("over double"));
}

TEST_F(Variations, DigestsAreComparedInDoubleWithinANavigator) {
  set_fault("alpha/gpu,single", "other-digest");
  set_fault("alpha/mixed,single", "unstable-digest");
  Words const all = {"--filter",      "alpha",       "--precision",
                     "double,single", "--navigator", "solids,surfaces"};
  night(all);
  EXPECT_EQ(run(all).code, 0);
  date_back();
  EXPECT_THAT(bad_verdicts({"check"}), IsEmpty());
  EXPECT_EQ(verdict("alpha/mixed,single", "physics")["verdict"], "identical");
  set_fault("beta/gpu,surfaces", "other-digest");
  EXPECT_EQ(run({"--filter", "beta"}).code, 1);
  EXPECT_THAT(bad_verdicts({"check"}), ElementsAre("beta/gpu,surfaces physics modes-differ"));
}

TEST_F(Variations, DepositsMayDifferByHalfAPercentBeyondTheirError) {
  auto const judged = [&](Json const& argon) {
    patch("engine.json",
          Json{{"single", {{"tallies", {{"deposit_by_material", {{"argon", argon}}}}}}}}.dump());
    std::filesystem::remove_all(root / "results");
    night({"--filter", "alpha/cpu", "--filter", "alpha/gpu,single"});
    return bad_verdicts({"check"});
  };
  EXPECT_THAT(judged({20.09, 0.1}), IsEmpty());
  EXPECT_EQ(verdict("alpha/gpu,single", "physics")["verdict"], "deposits-agree");
  // The few primaries of `cpu` would not have shown so wide a scatter.
  EXPECT_THAT(judged({20.5, 5}), IsEmpty());
  EXPECT_THAT(judged({19.86, 0.1}), ElementsAre("alpha/gpu,single physics deposits-differ"));
  Json const physics = verdict("alpha/gpu,single", "physics");
  EXPECT_NEAR(physics["ratio"].get<double>(), 0.993, 1e-9);
  EXPECT_THAT(physics["message"].get<std::string>(), HasSubstr("argon"));
  EXPECT_EQ(showerbench({"accept", "--reason", "no"}).code, 1);
}

TEST_F(Variations, WhatTheEngineDeclinesIsUnsupportedByName) {
  set_fault("alpha/cpu,surfaces", "decline");
  patch("engine.json", R"({"info": {"precisions": null}})");
  EXPECT_EQ(run({"--filter", "alpha/cpu*"}).code, 0);
  EXPECT_THAT(statuses(), ElementsAre("alpha/cpu ok", "alpha/cpu,single unsupported",
                                      "alpha/cpu,surfaces unsupported"));
  EXPECT_THAT(row("alpha/cpu,surfaces")["message"].get<std::string>(), HasSubstr("'ring'"));
  EXPECT_EQ(row("alpha/cpu,single")["message"], "this build of shower-sim has no single precision");
  EXPECT_THAT(bad_verdicts({"check"}), IsEmpty());

  date_back();
  set_fault("alpha/cpu", "decline");
  set_fault("alpha/cpu,surfaces", "refuse");
  run({"--filter", "alpha/cpu*"});
  EXPECT_THAT(statuses(), ElementsAre("alpha/cpu failed", "alpha/cpu,single unsupported",
                                      "alpha/cpu,surfaces failed"));
}

TEST_F(Variations, CasesThatComeAndGoWithTheOptionsRaiseNoAlarm) {
  for (Words const& arguments : {Words{"--filter", "alpha", "--precision", "double"}, alpha,
                                 Words{"--filter", "alpha", "--precision", "single"},
                                 Words{"--filter", "alpha/gpu"}, alpha}) {
    night(arguments);
    EXPECT_THAT(bad_verdicts({"check"}), IsEmpty()) << arguments.back();
  }
  patch("systems/rig.json", R"({"precisions": ["double"]})");
  night(alpha);
  EXPECT_THAT(bad_verdicts({"check"}), Contains("alpha/gpu,single completion dropped"));
}

TEST_F(Variations, ResumeKeepsTheRunsChoicesUnlessItIsGivenOthers) {
  run({"--filter", "alpha/gpu", "--precision", "single"});
  run({"--resume", "--filter", "beta/gpu"});
  run({"--resume", "--filter", "beta/gpu", "--precision", "double"});
  EXPECT_THAT(statuses(), ElementsAre("alpha/gpu,single ok", "beta/gpu ok", "beta/gpu,single ok"));
}

}  // namespace
}  // namespace bench
