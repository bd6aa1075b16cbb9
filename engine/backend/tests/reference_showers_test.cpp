// Compares with showers of Geant4 11.4.2.

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "backend/run.hpp"
#include "io/gdml.hpp"
#include "io/input/input.hpp"
#include "io/tests/scratch.hpp"

namespace shower {
namespace {

using nlohmann::json;

constexpr int reference_events = 300;

/// Within `tolerance` of the reference, beyond three standard errors of the difference.
void expect_close(std::string const& name, double mean, double sem, json const& reference,
                  double tolerance) {
  double const expected = reference.at("mean");
  double const error = std::hypot(sem, reference.at("sem").get<double>());
  EXPECT_NEAR(mean, expected, tolerance * expected + 3 * error) << name;
}

void expect_deposits(std::map<std::string, Estimate> const& actual, json const& reference,
                     double least, double tolerance) {
  int compared = 0;
  for (auto const& [name, expected] : reference.items()) {
    if (expected.at("mean") < least) continue;
    Estimate const& deposit = actual.at(name);
    expect_close(name, deposit.mean, deposit.sem.value(), expected, tolerance);
    ++compared;
  }
  EXPECT_GT(compared, 0);
}

class ReferenceShowers : public ScratchTest,
                         public testing::WithParamInterface<std::tuple<std::string, std::string>> {
};

TEST_P(ReferenceShowers, DepositAndMultiplyAlike) {
  auto const& [problem, navigator] = GetParam();
  std::filesystem::path const showers = SHOWERBENCH_SOURCE_DIR "/engine/tests/data/geant4/showers";
  json reference = json::parse(std::ifstream(showers / (problem + ".json")));
  json& request = reference.at("input");
  request["geometry"] = showers / request.at("geometry").get<std::string>();
  request["primaries"].update({{"events", reference_events}, {"per_event", 1}});
  request["physics"]["list"] = "basic";
  request["run"]["navigator"] = navigator;
  Input const input = read_input(write("input.json", request.dump()));
  Scores const scores = run(read_gdml(input.geometry), input.problem, input.options).scores;

  json const& expected = reference.at("per_primary");
  double const least = 0.002 * expected.at("total_deposit").at("mean").get<double>();
  expect_deposits(scores.deposit_by_material, expected.at("deposit_by_material"), least, 0.01);
  expect_deposits(scores.deposit_by_volume, expected.at("deposit_by_volume"), least, 0.02);
  for (auto const& [process, count] : expected.at("secondaries_by_process").items()) {
    Estimate const& actual = scores.secondaries_by_process.at(process);
    expect_close(process, actual.mean, actual.sem.value(), count, 0.02);
  }
}

INSTANTIATE_TEST_SUITE_P(
    Geant4, ReferenceShowers,
    testing::Combine(testing::Values("testem15", "testem15+field+msc", "testem3-flat",
                                     "testem3-flat+field", "testem3-flat+msc",
                                     "testem3-flat+field+msc", "simple-cms+field+msc"),
                     testing::Values("solids", "surfaces")));

}  // namespace
}  // namespace shower
