#pragma once

#include "io/events/records.hpp"
#include "transport/source/events.hpp"

namespace shower::hepmc {

/// The particles of status 1, each at its own vertex. `source` reports what is wrong.
Event final_state(Record const& record, Records const& source);

}  // namespace shower::hepmc
