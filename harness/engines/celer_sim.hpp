#pragma once

#include "engines/engine.hpp"

namespace bench {

/// Drives Celeritas's `celer-sim` with the settings of that project's regression suite.
class CelerSim : public Engine {
 public:
  using Engine::Engine;

  std::optional<std::string> limitation(Job const& job) const override;
  Command command(Job const& job, Work const& work) const override;
  Reading read(Job const& job, Work const& work, ProcessResult const& process) const override;
  std::optional<std::string> cause(std::string const& output) const override;

 private:
  void examine(Seconds timeout) override;
};

/// The part of an output that has `num_events` and `primaries_per_event`.
JsonNode celer_sim_beam(JsonNode const& output);

/// The figures in a whole output of `celer-sim`. Throws `InputError` if it is that of a run that
/// failed, or that left tracks unfinished.
Sample read_celer_sim(JsonNode const& output);

/// What an exception of Celeritas's says, given its JSON form.
std::string describe_celeritas_exception(JsonNode const& exception);

}  // namespace bench
