#pragma once

#include "profile/profilers.hpp"
#include "tasks/workbench.hpp"

namespace bench {

Case case_to_profile(ProfileOptions const& options, Workbench& bench);
Profilers profilers_for(ProfileOptions const& options, Workbench const& bench);
/// The one that is named, or the system's newest, or else a new one of this case.
Path run_for_profile(ProfileOptions const& options, Workbench& bench, Case const& key);
std::optional<std::int64_t> kept_size(ProfileOptions const& options, Workbench const& bench,
                                      Job const& job);
/// Without the files of the last profile, which would pass for this one's.
void prepare_traces(Path const& folder);

}  // namespace bench
