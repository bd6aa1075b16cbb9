#pragma once

#include "studies/search.hpp"
#include "tasks/workbench.hpp"

namespace bench {

Settings start_of(TuneOptions const& options, Case const& key);
Tuning new_tuning(TuneOptions const& options, Workbench const& bench, Job const& job);
/// Throws `InputError` unless the stored one was made as `now` would be.
Tuning resumed_tuning(Path const& file, Tuning const& now, TuneOptions const& options);
void perform_tuning(TuneOptions const& options, TrialBook& book, KnobValues const& values);

}  // namespace bench
