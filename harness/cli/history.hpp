#pragma once

#include "tasks/store.hpp"

namespace bench {

/// Has `showerbench-plot` write the HTML page.
void write_report(JudgedSystems const& systems, Path const& file);

}  // namespace bench
