// Fano's theorem (Radiat. Res. 1 (1954) 237): where a source is even by mass, and cross sections by
// mass are the same everywhere, the dose is even too, whatever the density.

#include <nlohmann/json.hpp>

#include "measured/catalogue.hpp"
#include "measured/sampler.hpp"

namespace bench::measured {
namespace {

Outcome fano_outcome(Sampler const& sampler) {
  constexpr double energy = 1;
  constexpr double thinning = 1e-3;
  constexpr double inner = 2;
  constexpr double outer = inner + 2 * 0.5;  // The wall is thicker than the range.
  Scene scene;
  auto const add = [&](std::string const& name, double density, double side,
                       std::vector<Placed> const& daughters) {
    // Water. As a gas, it has no density effect at this energy.
    Matter const matter{{{"H", 0.112}, {"O", 0.888}}, density, true};
    scene.box(name, scene.material(name + "_matter", matter), {side, side, side}, daughters);
    // Both get the same thresholds. That of photons is above the source's energy.
    scene.set_cuts(name, 0.01 / density, 1e4 / density);
  };
  add("cavity", thinning, inner, {});
  add("wall", 1, outer, {{"cavity"}});
  scene.box("world", vacuum, {2 * outer, 2 * outer, 2 * outer}, {{"wall"}});
  Json const gun = {
      {"particle", "e-"}, {"energy", energy}, {"volume", "wall"}, {"direction", "isotropic"}};
  Score const deposit = deposit_in(sampler.run(scene, {{"primaries", gun}}, 16'000'000), "cavity");
  double const mass = thinning * std::pow(inner, 3);
  double const expected = energy * mass / (mass + std::pow(outer, 3) - std::pow(inner, 3));
  Point const ratio{0, deposit.mean / expected, deposit.sem / expected};
  return {{{"", {ratio}}}, {{"cavity's dose", 100 * (ratio.y - 1), 100 * ratio.error, 0.3}}};
}

}  // namespace

Check fano_check() {
  return {
      .name = "fano",
      .description = "Electrons of 1 MeV from all of a block of water, and its cavity of vapour",
      .y_label = "Dose over the energy released by mass",
      .categories = {"Cavity"},
      .reference_kind = "Fano's theorem",
      .reference = {{"", {{0, 1}}}},
      .perform = fano_outcome};
}

}  // namespace bench::measured
