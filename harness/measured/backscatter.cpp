// The electrons that come back from a thick target.

#include <map>
#include <nlohmann/json.hpp>

#include "measured/catalogue.hpp"
#include "measured/data_table.hpp"
#include "measured/target.hpp"
#include "support/error.hpp"

namespace bench::measured {
namespace {

/// In g/cm^2, roughly (Katz and Penfold, 1952).
double practical_range(double energy) {
  if (energy > 2.5) return 0.53 * energy - 0.106;
  return 0.412 * std::pow(energy, 1.265 - 0.0954 * std::log(energy));
}

Point coefficient(Sampler const& sampler, Target const& target, int seed) {
  double const width = target.width();
  double const thickness = target.thickness();
  Scene scene;
  std::vector<double> ends;
  std::vector<Placed> placed = target.add_to(scene, {}, ends);
  // The beam starts in it, and so has not entered it.
  placed.push_back(
      {scene.box("screen", vacuum, {width, width, thickness}), {0, 0, -thickness / 2}});
  scene.box("world", vacuum, {2 * width, 2 * width, 4 * thickness}, placed);
  double const range = practical_range(target.energy) / target.layers.front().matter.density;
  JsonNode const result = sampler.run(scene,
                                      {{"primaries", target.gun()},
                                       {"physics", {{"range_cut", 0.01 * range}}},
                                       {"crossings", {{"file", "back.h5"}, {"volumes", "screen"}}}},
                                      150'000, seed);
  double const count = result["crossings"]["entries"]["e-"].number();
  double const primaries = result["primaries"].number();
  // Poisson's error bounds the binomial one, and leaves room for electrons that return in pairs.
  return {target.energy, count / primaries, std::sqrt(std::max(count, 1.0)) / primaries};
}

/// The middle of the span of the authors who cover an energy, and half its width. Each one's curve
/// is interpolated in the logarithm.
Point span_at(std::vector<Curve> authors, double energy) {
  double low = HUGE_VAL;
  double high = 0;
  for (Curve& author : authors) {
    if (energy < author.points.front().x || energy > author.points.back().x) continue;
    for (Point& point : author.points) point.x = std::log(point.x);
    double const value = interpolate(author, std::log(energy)).y;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  return {energy, (low + high) / 2, (high - low) / 2};
}

}  // namespace

std::vector<Check> backscatter_checks(JsonNode const& part, Path const& folder) {
  Path const file = part["file"].text();
  DataTable const table(folder / file);
  Words const names = table.texts("author");
  std::vector<double> const energies = table.numbers("energy", 1e-3, 1e6);
  std::vector<double> const coefficients = table.numbers("coefficient", 1e-9);
  std::map<std::string, std::vector<Point>> by_author;
  std::map<double, Target> targets;
  for (std::size_t i = 0; i < names.size(); ++i) {
    by_author[names[i]].push_back({energies[i], coefficients[i]});
    // No electron loses under 1 MeV in 1 g/cm^2.
    targets[energies[i]] = read_target(part, energies[i], energies[i]);
  }
  std::vector<Curve> authors;
  for (auto& [name, points] : by_author) {
    std::ranges::sort(points, {}, &Point::x);
    authors.push_back({name, points});
  }
  // The data state no errors, and one author alone has no spread: the widest holds everywhere.
  double limit = 0;
  for (double const energy : energies) {
    Point const span = span_at(authors, energy);
    limit = std::max(limit, 100 * span.error / span.y);
  }
  Check check{.name = file.stem(),
              .description = "Electrons that come back from a thick target",
              .credit = fmt::format("Data: {}; and their colleagues, as transcribed in "
                                    "FRENSIE/FRENSIE-tests.",
                                    joined(list_of(authors, &Curve::name), "; ")),
              .x_label = "Energy (MeV)",
              .y_label = "Electrons back, per electron",
              .is_logarithmic = true,
              .reference = authors};
  if (limit == 0) {
    check.message = "no two authors overlap and differ, so the measurements have no spread";
    return {check};
  }
  check.perform = [=](Sampler const& sampler) {
    Outcome outcome{{Curve()}};
    for (int seed = 0; auto const& [energy, target] : targets) {
      Point const found =
          outcome.curves[0].points.emplace_back(coefficient(sampler, target, ++seed));
      double const middle = span_at(authors, energy).y;
      outcome.figures.push_back({fmt::format("{:g} keV", 1000 * energy),
                                 100 * (found.y / middle - 1), 100 * found.error / middle, limit});
    }
    return outcome;
  };
  return {check};
}

}  // namespace bench::measured
