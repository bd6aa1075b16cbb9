#pragma once

#include "verdicts/verdict.hpp"

namespace bench {

/// Names the kernels whose registers or spills have jumped since an earlier result of the case. It
/// is never bad: whether they cost time is for the timing to say.
Verdict compare_kernels(CaseResult const& earlier, CaseResult const& result);

}  // namespace bench
