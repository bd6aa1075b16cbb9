// Cases 1 and 2 of AAPM Report 195: X-rays, as four programs calculate them.

#include <map>
#include <nlohmann/json.hpp>
#include <numbers>

#include "measured/catalogue.hpp"
#include "measured/data_table.hpp"
#include "measured/sampler.hpp"
#include "support/error.hpp"

namespace bench::measured {
namespace {

constexpr double tg195_limit = 1;

double degrees_to(double across, double along) {
  return std::atan2(across, along) * 180 / std::numbers::pi;
}

JsonNode only_layer(JsonNode const& part) {
  std::vector<JsonNode> const layers = part["layers"].elements();
  if (layers.size() != 1) part["layers"].fail("expected one layer");
  if (part["angle"].number() != 0) part["angle"].expected("0");
  return layers.front();
}

std::array<double, 2> read_size(JsonNode const& parent) {
  std::vector<JsonNode> const sides = parent["size"].elements();
  if (sides.size() != 2) parent["size"].expected("a width and a height");
  return {sides[0].positive_number(), sides[1].positive_number()};
}

Check tg195_check(Path const& file, std::string const& description) {
  return {.name = file.stem(),
          .description = description,
          .credit =
              "Data: Sechopoulos et al., AAPM Report 195 (2015), calculated by EGSnrc, "
              "Geant4, MCNP and PENELOPE, as transcribed in medicalphysics/DXMClib.",
          .y_label = "Over the report's",
          .reference_kind = "Report",
          .reference = {Curve()}};
}

/// Adds a result, as a ratio to the report's. `span` is that of the report's programs.
void add_ratio(Outcome& outcome, std::string const& name, double ratio, double error, Point span) {
  outcome.curves.resize(1);
  outcome.curves[0].points.push_back({span.x, ratio, error});
  double const to_edge = ratio > 1 ? span.y + span.error - 1 : 1 - (span.y - span.error);
  outcome.figures.push_back(
      {name, 100 * (ratio - 1), 100 * error, std::max(tg195_limit, 100 * to_edge)});
}

struct NarrowBeam {
  Matter filter;
  double front;
  double filter_radius;
  double distance;
  double radius;

  /// What reaches the disc has the beam's energy, so an absorber's deposit follows the air kerma.
  Score response(Sampler const& sampler, double energy, double thickness) const {
    constexpr double depth = 0.01;
    Scene scene;
    std::vector<Placed> placed = {
        {scene.disc("disc", scene.material("absorber", {{{"G4_Fe", 1}}, 1000}), radius, depth),
         {0, 0, distance + depth / 2}}};
    if (thickness > 0) {
      placed.push_back(
          {scene.disc("filter", scene.material("matter", filter), filter_radius, thickness),
           {0, 0, front + thickness / 2}});
    }
    scene.box("world", air, {3 * distance, 3 * distance, 3 * distance}, placed);
    Json const gun = {{"particle", "gamma"},
                      {"energy", energy},
                      {"cone", {{"half_angle", degrees_to(radius, distance)}}}};
    return deposit_in(sampler.run(scene, {{"primaries", gun}}, 1'000'000, thickness > 0 ? 1 : 2),
                      "disc");
  }
};

}  // namespace

std::vector<Check> tg195_filter_checks(JsonNode const& part, Path const& folder) {
  JsonNode const layer = only_layer(part);
  JsonNode const disc = part["scoring_disc"];
  NarrowBeam const beam{read_matter(layer), layer["front_z"].positive_number(),
                        layer["radius"].positive_number(), disc["z"].positive_number(),
                        disc["radius"].positive_number()};
  DataTable const table(folder / part["file"].text());
  std::vector<double> const energies = table.numbers("energy", 1e-3, 1e6);
  std::vector<double> const thicknesses =
      table.numbers("thickness", 1e-8, beam.distance - beam.front);
  std::vector<double> const ratios = table.numbers("ratio", 1e-9);
  Check check = tg195_check(part["file"].text(), "Air kerma behind a filter, over that without");
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    check.categories.push_back(
        fmt::format("{:g} keV, {:g} cm", 1000 * energies[i], thicknesses[i]));
    check.reference[0].points.push_back({static_cast<double>(i), 1});
  }
  check.perform = [=](Sampler const& sampler) {
    Outcome outcome;
    std::map<double, Score> open;
    for (std::size_t i = 0; i < ratios.size(); ++i) {
      if (!open.contains(energies[i])) open[energies[i]] = beam.response(sampler, energies[i], 0);
      Score const& without = open[energies[i]];
      if (without.mean == 0) throw SimulationFailure("nothing reached the scoring disc", false);
      Score const with = beam.response(sampler, energies[i], thicknesses[i]);
      double const scale = 1 / (without.mean * ratios[i]);
      add_ratio(outcome, check.categories[i], scale * with.mean,
                scale * std::hypot(with.sem, with.mean * without.sem / without.mean),
                check.reference[0].points[i]);
    }
    return outcome;
  };
  return {check};
}

std::vector<Check> tg195_body_checks(JsonNode const& part, Path const& folder) {
  constexpr double electronvolts = 1e6;
  JsonNode const layer = only_layer(part);
  DataTable const table(folder / part["file"].text());
  Words const names = table.texts("volume");
  auto const places = list_of(Words{"x", "y", "z"}, [&](std::string const& axis) {
    return table.numbers(axis, -1e4, 1e4);
  });
  std::vector<double> const deposits = table.numbers("deposit", 1e-9);
  std::vector<double> const lowest = table.numbers("lowest", 0);
  std::vector<double> const highest = table.numbers("highest", 0);
  double const thickness = layer["thickness"].positive_number();
  double const middle = layer["front_z"].positive_number() + thickness / 2;
  double const side = part["cube_side"].positive_number();
  Check check = tg195_check(part["file"].text(), "Deposits in a block of tissue, and cubes in it");
  check.categories = names;
  Scene scene;
  std::string const tissue = scene.material("tissue", read_matter(layer));
  std::vector<Placed> cubes;
  for (std::size_t i = 0; i < names.size(); ++i) {
    check.reference[0].points.push_back({static_cast<double>(i),
                                         (highest[i] + lowest[i]) / 2 / deposits[i],
                                         std::abs(highest[i] - lowest[i]) / 2 / deposits[i]});
    if (names[i] == "body") continue;
    cubes.push_back({scene.box(fmt::format("cube{}", i), tissue, {side, side, side}),
                     {places[0][i], places[1][i], places[2][i] - middle}});
  }
  auto const [width, height] = read_size(layer);
  scene.box("body", tissue, {width, height, thickness}, cubes);
  double const room = 2 * std::max({middle + thickness, width, height});
  scene.box("world", air, {room, room, room}, {{"body", {0, 0, middle}}});
  double const distance = part["field"]["z"].positive_number();
  auto const angles = list_of(read_size(part["field"]),
                              [&](double length) { return degrees_to(length / 2, distance); });
  Json const gun = {
      {"particle", "gamma"}, {"energy", read_energy(part)}, {"cone", {{"half_angle", angles}}}};
  check.perform = [=](Sampler const& sampler) {
    JsonNode const result = sampler.run(scene, {{"primaries", gun}}, 80'000'000);
    Outcome outcome;
    for (std::size_t i = 0; i < names.size(); ++i) {
      Score const found = names[i] == "body" ? read_scores(result).by_material[tissue]
                                             : deposit_in(result, fmt::format("cube{}", i));
      double const scale = electronvolts / deposits[i];
      add_ratio(outcome, names[i], scale * found.mean, scale * found.sem,
                check.reference[0].points[i]);
    }
    return outcome;
  };
  return {check};
}

}  // namespace bench::measured
