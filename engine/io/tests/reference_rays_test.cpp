// Compares with rays that Geant4 11.4.2 traced, in the folder that SHOWERBENCH_DATA names.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>

#include "geometry/geometry.hpp"
#include "geometry/trace.hpp"
#include "io/gdml.hpp"
#include "io/text_file.hpp"

namespace shower {
namespace {

using NamedSegments = std::vector<std::pair<std::string, double>>;

/// In lhcb-calorimeters, it reaches 15 cm into a sibling and 15 cm out of its mother. No path
/// through it is the right one.
constexpr std::string_view overlapping_volume = "lvHcalHalfSubModuleReinforce";

/// Drops slivers and Geant4's suffix for a mirrored volume, and joins neighbours of one name.
NamedSegments simplified(NamedSegments const& segments) {
  constexpr std::string_view mirrored = "_refl";
  NamedSegments result;
  for (auto [name, length] : segments) {
    if (length < 1e-5) continue;
    if (name.ends_with(mirrored)) name.resize(name.size() - mirrored.size());
    if (result.empty() || result.back().first != name) result.emplace_back(name, 0);
    result.back().second += length;
  }
  return result;
}

testing::AssertionResult agree(NamedSegments const& actual, NamedSegments const& expected) {
  auto const [ours, theirs] = std::ranges::mismatch(actual, expected, [](auto& a, auto& b) {
    return a.first == b.first && std::abs(a.second - b.second) <= 1e-4;
  });
  if (ours == actual.end() && theirs == expected.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "segment " << ours - actual.begin() << " is "
         << (ours == actual.end() ? "missing" : testing::PrintToString(*ours)) << ", and Geant4's "
         << (theirs == expected.end() ? "missing" : testing::PrintToString(*theirs));
}

Vec3d to_vector(nlohmann::json const& list) { return {list.at(0), list.at(1), list.at(2)}; }

class ReferenceRays : public testing::TestWithParam<std::string> {};

TEST_P(ReferenceRays, CrossTheSameVolumes) {
  char const* const variable = std::getenv("SHOWERBENCH_DATA");
  if (!variable) GTEST_SKIP() << "SHOWERBENCH_DATA is not set";
  std::filesystem::path const data = variable;
  std::string const& file = GetParam();
  model::Detector const detector = read_gdml(data / "geometry" / file);
  Geometry const geometry(detector);

  std::istringstream lines(read_text_file(
      data / "reference/rays" / (file.substr(0, file.find('.')) + ".jsonl.gz"), 64 * mebibyte));
  int number = 0;
  int compared = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    if (line.find(overlapping_volume) != std::string::npos) continue;
    auto const ray = nlohmann::json::parse(line);
    NamedSegments actual;
    for (auto const [volume, length] :
         trace(geometry, to_vector(ray.at("origin")), unit(to_vector(ray.at("direction"))))) {
      actual.emplace_back(detector.volumes[volume].name, length);
    }
    ++compared;
    EXPECT_TRUE(agree(simplified(actual), simplified(ray.at("segments").get<NamedSegments>())))
        << "line " << number;
  }
  EXPECT_GT(compared, number / 3);
}

INSTANTIATE_TEST_SUITE_P(Geant4, ReferenceRays,
                         testing::Values("testem15.gdml", "testem3-flat.gdml",
                                         "testem3-nested.gdml", "testem3-layers.gdml",
                                         "simple-cms.gdml", "alice-zdc.gdml", "assembly.gdml",
                                         "replica.gdml", "atlas-tilecal.gdml",
                                         "cms-ee-back-dee.gdml", "hgcal-testbeam.gdml.gz",
                                         "lhcb-calorimeters.gdml.gz"),
                         [](auto const& test) {
                           std::string name = test.param.substr(0, test.param.find('.'));
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

}  // namespace
}  // namespace shower
