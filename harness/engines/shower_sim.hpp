#pragma once

#include <vector>

#include "engines/engine.hpp"

namespace bench {

/// Drives `shower-sim`, or any program that takes its input and gives its result. The Geant4 modes
/// go to the `shower-g4` beside it.
class ShowerSim : public Engine {
 public:
  using Engine::Engine;

  Path program_for(Job const& job) const override;
  std::int64_t work_unit(Job const& job) const override;
  std::optional<std::string> limitation(Job const& job) const override;
  Command command(Job const& job, Work const& work) const override;
  Reading read(Job const& job, Work const& work, JsonNode const& output) const override;

 private:
  void examine(Seconds timeout) override;

  /// Takes a program's modes and its Geant4's version, and returns its build. One that cannot
  /// describe itself keeps the modes that it is expected to have, so that a broken build is on
  /// record as such.
  std::optional<JsonNode> ask(Path const& program, Seconds timeout, Words& modes);

  Words modes_;
  std::optional<Words> geant4_modes_;  ///< Those of `shower-g4`, if it is there.
};

}  // namespace bench
