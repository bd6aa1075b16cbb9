#include <fmt/format.h>

#include "catalog/problem.hpp"
#include "tests/workspace.hpp"

namespace bench {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr char named_basic[] = R"({"format": 2, "input": {"physics": {"list": "basic"}}})";

/// The fake engine starts as a build that has no lists.
class PhysicsLists : public Workspace {
 protected:
  void give_engine_lists() const {
    patch("engine.json", R"({"info": {"physics_lists": ["basic", "precise"]}})");
  }

  std::string hash_of_alpha() const {
    return find_geometry(load_problems(root / "problems").at(0), {}).input_sha256;
  }

  /// What a run of `alpha` gives each process.
  Words lists_given() const {
    run({"--filter", "alpha/cpu"});
    Words const lists = list_of(take_inputs(), [](Json const& input) {
      return input.value("/physics/list"_json_pointer, "none");
    });
    EXPECT_FALSE(lists.empty());
    return lists;
  }
};

TEST_F(PhysicsLists, FormatOneMeansBasicAndFormatTwoTheDefault) {
  give_engine_lists();
  EXPECT_THAT(lists_given(), Each("basic"));
  date_back();
  patch("problems/alpha.json", R"({"format": 2})");
  EXPECT_THAT(lists_given(), Each("precise"));
}

TEST_F(PhysicsLists, BasicProblemKeepsTheHashOfFormatOne) {
  for (char const* const physics : {"null", R"({"msc": false})"}) {
    add_problem("alpha");
    patch("problems/alpha.json", fmt::format(R"({{"input": {{"physics": {}}}}})", physics));
    std::string const expected =
        sha256(read("problems/alpha.json")["input"].dump() + sha256("<gdml/>"));
    EXPECT_EQ(hash_of_alpha(), expected);
    patch("problems/alpha.json", R"({"format": 2})");
    std::string const precise = hash_of_alpha();
    EXPECT_NE(precise, expected);
    patch("problems/alpha.json", R"({"input": {"physics": {"list": "precise"}}})");
    EXPECT_EQ(hash_of_alpha(), precise);
    patch("problems/alpha.json", named_basic);
    EXPECT_EQ(hash_of_alpha(), expected);
  }
}

TEST_F(PhysicsLists, HistoryAndSizesCarryOn) {
  night();
  Json const sizes = read("results/rig/sizes.json");
  give_engine_lists();
  patch("problems/alpha.json", named_basic);
  night();
  EXPECT_EQ(verdict("alpha/cpu", "physics")["verdict"], "identical");
  EXPECT_EQ(read("results/rig/sizes.json"), sizes);
}

TEST_F(PhysicsLists, BuildWithoutListsRunsOnlyBasicProblems) {
  patch("problems/alpha.json", named_basic);
  EXPECT_THAT(lists_given(), Each("none"));
  date_back();
  patch("problems/beta.json", R"({"format": 2})");
  run({"--filter", "*/cpu"});
  EXPECT_THAT(statuses(), ElementsAre("alpha/cpu ok", "beta/cpu unsupported"));
  EXPECT_THAT(row("beta/cpu")["message"].dump(), HasSubstr("has no precise physics"));
}

TEST_F(PhysicsLists, CelerSimTakesOnlyBasic) {
  patch("problems/alpha.json", R"({"format": 2})");
  run({"--adapter", "celer-sim", "--filter", "alpha/cpu"});
  EXPECT_THAT(row("alpha/cpu")["message"].dump(), HasSubstr("only the basic physics"));
}

TEST_F(PhysicsLists, UnknownListOrFormatIsNamed) {
  patch("problems/alpha.json", R"({"input": {"physics": {"list": "exact"}}})");
  expect_refusal(run(), "alpha.json: input.physics.list");
  patch("problems/alpha.json", R"({"format": 3})");
  expect_refusal(run(), "alpha.json: format: expected 1 to 2");
}

}  // namespace
}  // namespace bench
