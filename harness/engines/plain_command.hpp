#pragma once

#include "engines/engine.hpp"

namespace bench {

/// Drives any program. Its problems are the catalogue's `command`s or, with none, one run with no
/// arguments. A repeat is one process.
class PlainCommand : public Engine {
 public:
  explicit PlainCommand(EngineEntry const& entry);

  bool simulates_showers() const override { return false; }
  std::vector<Problem const*> problems(std::vector<Problem> const& catalogue) const override;
  std::optional<std::string> limitation(Job const&) const override { return std::nullopt; }
  Command command(Job const& job, Work const& work) const override;
  Reading read(Job const& job, Work const& work, ProcessResult const& process) const override;

 private:
  void examine(Seconds) override {}

  Problem whole_;
};

}  // namespace bench
