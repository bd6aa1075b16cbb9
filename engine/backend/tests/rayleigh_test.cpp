#include <gtest/gtest.h>

#include "backend/tests/scenes.hpp"
#include "physics/tables/medium_model.hpp"

namespace shower {
namespace {

// A photon that scatters leaves a thread at once, and so no longer makes an electron in it.
TEST(RayleighProcess, TakesItsShareOfThePhotonsInAThread) {
  constexpr double energy = 0.03;
  constexpr double length = 5;
  Scene scene;
  scene.box("thread", "G4_WATER", {1e-6, 1e-6, length / 2});
  Problem problem = gun(Particle::photon, energy, {0, 0, -length / 2}, {0, 0, 1}, 200'000);
  problem.physics.processes.turn_on<Rayleigh>();
  Estimate const absorbed =
      run(scene.detector, problem, {}).scores.secondaries_by_process.at("phot");

  MediumModel const water(scene.detector.materials[0], 0.07, 0.07);
  double total = water.photoelectric(energy) + water.compton(energy);
  for (auto const& [z, atoms] : water.material().elements)
    total += atoms * rayleigh_cross_section(z, energy);
  double const expected = water.photoelectric(energy) / total * -std::expm1(-total * length);
  EXPECT_NEAR(absorbed.mean, expected, 4 * absorbed.sem.value());
}

}  // namespace
}  // namespace shower
