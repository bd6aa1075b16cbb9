#pragma once

#include "profile/counters.hpp"

namespace bench {

/// A sentence on what bounds a kernel. None if the counters that would tell are missing.
std::optional<std::string> describe_bound(Counters const& counters);

/// The reasons for which warps did not issue, with their shares, the largest first.
std::vector<std::pair<std::string, double>> ranked_stalls(Counters const& counters);

}  // namespace bench
