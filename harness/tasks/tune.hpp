#pragma once

#include "studies/search.hpp"
#include "tasks/workbench.hpp"

namespace bench {

Settings start_of(TuneOptions const& options, Case const& key);
/// A new one or, with `--resume`, that in `file`. Throws `InputError` if that was made otherwise.
Tuning begin_tuning(TuneOptions const& options, Workbench const& bench, Job const& job,
                    Path const& file);
void perform_tuning(TuneOptions const& options, TrialBook& book, KnobValues const& values);

}  // namespace bench
