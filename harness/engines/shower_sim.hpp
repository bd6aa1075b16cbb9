#pragma once

#include <vector>

#include "engines/engine.hpp"

namespace bench {

/// Drives `shower-sim`, or any program that takes its input and gives its result.
class ShowerSim : public Engine {
 public:
  using Engine::Engine;

  std::optional<std::string> limitation(Job const& job) const override;
  Command command(Job const& job, Work const& work) const override;
  Reading read(Job const& job, Work const& work, JsonNode const& output) const override;

 private:
  /// One that cannot describe itself is still given every case, so that a broken build is on record
  /// as such.
  void examine(Seconds timeout) override;

  std::vector<std::string> modes_{mode_names.begin(), mode_names.end()};
};

}  // namespace bench
