#pragma once

#include <utility>

#include "measured/scene.hpp"
#include "validation/simulate.hpp"

namespace bench::measured {

/// Runs scenes in one mode and one physics list.
class Sampler {
 public:
  struct Settings {
    Engine const* engine;
    Case key;
    PhysicsList list;
    Division division;
    double fraction;  ///< Of each run's primaries.
    CrossSectionScale scale;
    Seconds timeout;
  };

  explicit Sampler(Settings settings) : settings_(std::move(settings)) {}

  /// Why the program cannot run any scene, if it cannot.
  std::optional<std::string> limitation() const;

  /// The result of an input that lacks the geometry, the amount of work and the seed. Files that it
  /// names go to a scratch folder. Throws `SimulationFailure`.
  JsonNode run(Scene const& scene, Json const& input, std::int64_t primaries, int seed = 1) const;

 private:
  Settings settings_;
};

/// A volume's deposit in a result.
Score deposit_in(JsonNode const& result, std::string const& volume);

}  // namespace bench::measured
