#pragma once

#include "profile/profilers.hpp"
#include "tasks/workbench.hpp"

namespace bench {

Case case_to_profile(ProfileOptions const& options, Workbench& bench);
Profilers profilers_for(ProfileOptions const& options, Workbench const& bench);
std::optional<std::int64_t> kept_size(ProfileOptions const& options, Workbench const& bench,
                                      Job const& job);

/// Measures and stores a profile, and returns it with its file. The caller has waited for its turn.
std::pair<CaseProfile, Path> take_profile(ProfileOptions const& options, Workbench& bench,
                                          Job const& job, Profilers const& profilers,
                                          Path const& traces);

}  // namespace bench
