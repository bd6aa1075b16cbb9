// The angles of fast electrons behind a foil.

#include <nlohmann/json.hpp>
#include <numbers>

#include "measured/catalogue.hpp"
#include "measured/data_table.hpp"
#include "measured/target.hpp"
#include "support/error.hpp"

namespace bench::measured {
namespace {

// In degrees.
constexpr double widest_angle = 10;
constexpr double ring_width = 0.25;

/// The electrons all have about one energy, so what they leave in thin rings of air counts them.
Curve angular_density(Sampler const& sampler, Target const& foil) {
  constexpr double radius = 1000;
  constexpr double degree = std::numbers::pi / 180;
  constexpr int count = static_cast<int>(widest_angle / ring_width) + 1;
  Scene scene;
  std::vector<double> ends;
  std::vector<Placed> placed = foil.add_to(scene, {}, ends);
  auto const name = [](int ring) { return fmt::format("ring{}", ring); };
  for (int i = 0; i <= count; ++i) {
    double const start = i * ring_width;
    placed.push_back(
        {scene.ring(name(i), air, radius, 1, start, i < count ? ring_width : 90 - start)});
  }
  scene.box("world", vacuum, {3 * radius, 3 * radius, 3 * radius}, placed);
  JsonNode const result = sampler.run(scene, {{"primaries", foil.gun()}}, 4'000'000);
  double all = 0;
  for (int i = 0; i <= count; ++i) all += deposit_in(result, name(i)).mean;
  if (all == 0) result["per_primary"].fail("nothing came through the foil");
  Curve density;
  for (int i = 0; i < count; ++i) {
    double const low = i * ring_width;
    double const high = low + ring_width;
    double const square_degrees =
        2 * std::numbers::pi * (std::cos(low * degree) - std::cos(high * degree)) / degree / degree;
    Score const deposit = deposit_in(result, name(i));
    // A smooth density is even in the angle, so a ring shows it at its RMS angle.
    density.points.push_back({std::sqrt((low * low + high * high) / 2),
                              deposit.mean / all / square_degrees,
                              deposit.sem / all / square_degrees});
  }
  return density;
}

Check hanson_check(JsonNode const& entry, Path const& folder) {
  constexpr double limit = 2;
  Path const file = entry["file"].text();
  DataTable const table(folder / file);
  std::vector<double> const angles = table.numbers("angle", 0, 180);
  std::vector<double> const fractions = table.numbers("fraction", 1e-30);
  Curve data;
  for (std::size_t i = 0; i < angles.size(); ++i) {
    if (angles[i] <= widest_angle) data.points.push_back({angles[i], fractions[i]});
  }
  if (data.points.empty())
    entry["file"].fail(fmt::format("it has no angle up to {}", widest_angle));
  Target const foil = read_target(entry, read_energy(entry), 0);
  if (foil.angle != 0) entry["angle"].expected("0");
  auto const perform = [=](Sampler const& sampler) {
    Curve const density = angular_density(sampler, foil);
    Curve const curve{"",
                      list_of(data.points, [&](Point at) { return interpolate(density, at.x); })};
    return Outcome{{curve}, {rms_deviation("RMS", curve, data, peak_of(data), limit)}};
  };
  return {.name = file.stem(),
          .description = fmt::format("Electrons of {} MeV behind a foil", foil.energy),
          .credit =
              "Data: Hanson, Lanzl, Lyman and Scott, Phys. Rev. 84 (1951) 634, as "
              "transcribed in Geant4's TestEm5.",
          .x_label = "Angle (degrees)",
          .y_label = "Fraction per square degree",
          .reference = {data},
          .perform = perform};
}

}  // namespace

std::vector<Check> hanson_checks(JsonNode const& part, Path const& folder) {
  return list_of(part["foils"].elements(),
                 [&](JsonNode const& entry) { return hanson_check(entry, folder); });
}

}  // namespace bench::measured
