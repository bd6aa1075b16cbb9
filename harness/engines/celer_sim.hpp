#pragma once

#include "engines/engine.hpp"

namespace bench {

/// The part of an output that has `num_events` and `primaries_per_event`.
JsonNode celer_sim_beam(JsonNode const& output);

/// The figures in a whole output of `celer-sim`. Throws `InputError` if it is that of a run that
/// failed, or that left tracks unfinished.
Sample read_celer_sim(JsonNode const& output);

/// What an exception of Celeritas's says, given its JSON form.
std::string describe_celeritas_exception(JsonNode const& exception);

}  // namespace bench
