#pragma once

#include "studies/scale.hpp"
#include "tasks/options.hpp"

namespace bench {

/// The series that the options ask for, with no point measured.
std::vector<ScalingSeries> plan_series(ScaleOptions const& options, std::string const& mode,
                                       Hardware const& node);

}  // namespace bench
