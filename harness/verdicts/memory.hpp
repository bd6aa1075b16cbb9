#pragma once

#include <vector>

#include "verdicts/verdict.hpp"

namespace bench {

/// Sets the peaks on the host and on the device against their medians in earlier rows, and gives
/// the worse verdict. The interval is from the largest and the smallest of those.
Verdict compare_memory(std::vector<CaseSummary const*> const& earlier, CaseSummary const& row);

}  // namespace bench
