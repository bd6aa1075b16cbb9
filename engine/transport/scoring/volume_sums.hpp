#pragma once

#include "transport/scoring/scorer.hpp"

namespace shower {

/// The deposit in each volume. Every run has it.
struct VolumeSums {
  static constexpr ScorerRow row{.family = 0, .reads_path = false};

  template<class AnyStep, class Out>
  HOST_DEVICE static void score(AnyStep const& step, Out& out) {
    out.add_to_cell(first_volume_cell + step.tally, to_quanta(step.loss));
  }
};

}  // namespace shower
