#pragma once

#include <vector>

#include "verdicts/timeline.hpp"

namespace bench {

/// Has `showerbench-plot` write the page. `histories` are from `describe_history`.
void write_report(std::vector<Judgement> const& judgements, Json const& histories,
                  Path const& file);

}  // namespace bench
