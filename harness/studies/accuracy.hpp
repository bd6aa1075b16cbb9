#pragma once

#include "studies/trial_book.hpp"

namespace bench {

/// Runs each precision with the problem's own range cuts and with each of `range_cuts`, and
/// compares the deposits with those of the problem's own physics in double precision. `usual` gives
/// the settings and the size. The outcome is left in the book's tuning, also on `OutOfTime`, and is
/// never applied.
void sweep_accuracy(TrialBook& book, TrialKey const& usual, std::vector<double> const& range_cuts,
                    double max_error);

}  // namespace bench
