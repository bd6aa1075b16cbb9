#pragma once

#include "measured/report.hpp"
#include "tasks/options.hpp"

namespace bench {

/// Compares the engine with measurements, and with what must hold. Bad data show before anything
/// has run, as an `InputError`.
measured::Report compare_with_measurements(ValidateOptions const& options,
                                           CrossSectionScale const& scale);

}  // namespace bench
