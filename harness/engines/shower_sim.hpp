#pragma once

#include <vector>

#include "engines/engine.hpp"

namespace bench {

/// Drives `shower-sim`, or any program that takes its input and gives its result. The Geant4 modes
/// go to the `shower-g4` beside it.
class ShowerSim : public Engine {
 public:
  using Engine::Engine;

  std::vector<Case> cases(Problem const& problem, std::string const& mode, Choices const& chosen,
                          Selection const& selection) const override;
  Path program_for(Job const& job) const override;
  std::int64_t work_unit(Job const& job) const override;
  std::optional<std::string> limitation(Job const& job) const override;
  Command command(Job const& job, Work const& work) const override;
  Reading read(Job const& job, Work const& work, ProcessResult const& process) const override;
  bool has_declined(Job const& job, ProcessResult const& process) const override;

 private:
  /// What a program can do.
  struct Abilities {
    Words modes;
    Choices choices;
  };

  void examine(Seconds timeout) override;

  /// Those that the system file gives this engine.
  Choices own_choices() const;

  bool is_for_own_program(Job const& job) const;

  /// Takes a program's abilities and its Geant4's version, and returns its build. One that cannot
  /// describe itself keeps those that it is expected to have, so that a broken build is on
  /// record as such.
  std::optional<JsonNode> ask(Path const& program, Seconds timeout, Abilities& abilities);

  Abilities own_;
  std::optional<Abilities> geant4_abilities_;  ///< Those of `shower-g4`, if it is there.
};

}  // namespace bench
