// Compares with rays that Geant4 11.4.2 traced. Those of other people's geometries are in
// the folder that SHOWERBENCH_DATA names.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "geometry/geometry.hpp"
#include "geometry/navigation/trace.hpp"
#include "geometry/tests/samples.hpp"
#include "io/files/text_file.hpp"
#include "io/gdml.hpp"

namespace shower {
namespace {

using NamedSegments = std::vector<std::pair<std::string, double>>;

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

/// Gives to their mothers the volumes in which Geant4 errs, for the reasons in
/// docs/reference/solids.md.
NamedSegments without_doubtful(NamedSegments segments) {
  static std::map<std::string, std::string> const mothers{
      {"nohole_motherboard5_assembly", "em_calorimeters"},
      {"nohole_motherboard6_assembly", "em_calorimeters"},
      {"support_box", "em_calorimeters"},
      {"parabol1", "World"}};
  for (auto& [name, length] : segments) {
    if (mothers.contains(name)) name = mothers.at(name);
  }
  return segments;
}

std::string stem(std::string const& file) { return file.substr(0, file.find_first_of("./")); }

Vec3d to_vector(nlohmann::json const& list) { return {list.at(0), list.at(1), list.at(2)}; }

struct ReferenceRay : Ray {
  NamedSegments segments;
};

class ReferenceRays : public testing::TestWithParam<std::tuple<std::string, Navigator>> {
 protected:
  static std::string const& file() { return std::get<0>(GetParam()); }
  static Navigator navigator() { return std::get<1>(GetParam()); }

  void SetUp() override {
    std::filesystem::path geometry = SHOWERBENCH_SOURCE_DIR "/problems/geometry/" + file();
    std::filesystem::path folder = SHOWERBENCH_SOURCE_DIR "/engine/tests/data/geant4/rays";
    if (!std::filesystem::exists(folder / (stem(file()) + ".jsonl.gz"))) {
      char const* const data = std::getenv("SHOWERBENCH_DATA");
      if (!data) GTEST_SKIP() << "SHOWERBENCH_DATA is not set";
      geometry = std::filesystem::path(data) / "geometry" / file();
      folder = std::filesystem::path(data) / "reference/rays";
    }
    detector = read_gdml(geometry);
    std::istringstream lines(read_text_file(folder / (stem(file()) + ".jsonl.gz"), 64 * mebibyte));
    for (std::string line; std::getline(lines, line);) {
      auto const ray = nlohmann::json::parse(line);
      rays.push_back({{to_vector(ray.at("origin")), unit(to_vector(ray.at("direction")))},
                      ray.at("segments").get<NamedSegments>()});
    }
    ASSERT_GE(rays.size(), 100U);
  }

  model::Detector detector;
  std::vector<ReferenceRay> rays;
};

TEST_P(ReferenceRays, CrossTheSameVolumes) {
  Geometry const geometry(detector, navigator());
  std::size_t differing = 0;
  std::string details;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    NamedSegments actual;
    for (auto const [volume, length] : trace(geometry, rays[i].position, rays[i].direction)) {
      actual.emplace_back(detector.volumes[volume].name, length);
    }
    auto const result = agree(simplified(actual), simplified(rays[i].segments));
    if (result) continue;
    ++differing;
    details += fmt::format("line {}: {}\n", i + 1, result.message());
    EXPECT_TRUE(
        agree(simplified(without_doubtful(actual)), simplified(without_doubtful(rays[i].segments))))
        << "line " << i + 1;
  }
  fmt::print("{}: {} of {} rays agree\n{}", file(), rays.size() - differing, rays.size(), details);
  std::size_t const percent = stem(file()) == "ldmx" ? 10 : 1;
  EXPECT_LE(100 * differing, percent * rays.size());
}

/// The direction in which the safety falls fastest, which leads to the nearest boundary.
Vec3d downhill(GeometryView const& view, Volume const& volume, Vec3d point, double enough) {
  auto const fall = [&](Vec3d step) {
    return safety(view, volume, point - step, enough) - safety(view, volume, point + step, enough);
  };
  return {fall({1e-6, 0, 0}), fall({0, 1e-6, 0}), fall({0, 0, 1e-6})};
}

// The rays lead to the small volumes, which points spread over the world would never find.
TEST_P(ReferenceRays, PassNoPointWhoseSafetyExceedsTheWayToABoundary) {
  constexpr double enough = 1e6;
  Geometry const geometry(detector, navigator());
  GeometryView const view = geometry.view();
  Dice dice;
  int tight = 0;
  for (ReferenceRay const& ray : rays) {
    double start = 0;
    for (auto const& [name, length] : ray.segments) {
      Vec3d const point = along(ray.position, start + dice.uniform(0, length), ray.direction);
      start += length;
      Location location{};
      if (dice.uniform(0, static_cast<double>(ray.segments.size())) > 40 ||
          !locate(view, {point, ray.direction}, location)) {
        continue;
      }
      Volume const& volume = view.volumes[volume_index(view, location)];
      double const safe = safety(view, volume, location.position, enough);
      ASSERT_GE(safe, 0) << point << " in " << name;
      Vec3d const nearest = downhill(view, volume, location.position, enough);
      for (int i = 0; i < 6; ++i) {
        location.direction = i == 0 && norm(nearest) > 0 ? unit(nearest) : dice.direction();
        double const distance = next_boundary(view, volume, location, never).distance;
        ASSERT_LE(safe, distance + 1e-8) << point << " in " << name;
        tight += i == 0 && distance < 1.01 * safe;
      }
    }
  }
  EXPECT_GT(tight, 100);
}

/// Those that both navigators take.
std::vector<std::string> const files{"testem15.gdml",
                                     "testem3-flat.gdml",
                                     "testem3-nested.gdml",
                                     "testem3-layers.gdml",
                                     "simple-cms.gdml",
                                     "alice-zdc.gdml",
                                     "assembly.gdml",
                                     "matrices-and-loops.gdml",
                                     "replica.gdml",
                                     "solids.gdml",
                                     "atlas-tilecal.gdml",
                                     "cms-ee-back-dee.gdml",
                                     "hgcal-testbeam.gdml.gz",
                                     "protodune-hd.gdml.gz",
                                     "lhcb-calorimeters.gdml.gz",
                                     "lhcb-full-2016.gdml.gz"};

std::string name_of(testing::TestParamInfo<ReferenceRays::ParamType> const& test) {
  std::string name = stem(std::get<0>(test.param));
  std::ranges::replace(name, '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Geant4, ReferenceRays,
                         testing::Combine(testing::ValuesIn(files),
                                          testing::Values(Navigator::solids)),
                         name_of);
INSTANTIATE_TEST_SUITE_P(Geant4Meshes, ReferenceRays,
                         testing::Combine(testing::Values("ldmx/detector.gdml"),
                                          testing::Values(Navigator::solids)),
                         name_of);
INSTANTIATE_TEST_SUITE_P(Surfaces, ReferenceRays,
                         testing::Combine(testing::ValuesIn(files),
                                          testing::Values(Navigator::surfaces)),
                         name_of);

}  // namespace
}  // namespace shower
