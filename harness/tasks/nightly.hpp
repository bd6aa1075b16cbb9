#pragma once

#include "tasks/workbench.hpp"

namespace bench {

/// A slip of the keyboard would start a history that has nothing to be bad against.
void require_known_system(NightlyOptions const& options, Workbench const& bench);

/// The part of the night that needs the machine: build, run and confirm.
void measure_night(NightlyOptions const& options, Workbench& bench);

}  // namespace bench
