#pragma once

#include "io/hepmc/records.hpp"
#include "transport/events.hpp"

namespace shower::hepmc {

/// The particles of status 1, each at its own vertex. `source` reports what is wrong.
Event final_state(Record const& record, Records const& source);

}  // namespace shower::hepmc
