#pragma once

#include "transport/scoring/scorer.hpp"

namespace shower {

struct TrackLength {
  static constexpr ScorerRow row{
      .name = "track_length",
      .meaning = "the path of electrons and positrons in each volume, in cm",
      .quanta_per_unit = 0x1p24};

  static std::vector<std::string> bins(model::Detector const& detector) {
    return volume_bins(detector);
  }

  template<class AnyStep, class Out>
  HOST_DEVICE static void score(AnyStep const& step, Out& out) {
    if (step.length > 0) out.add(step.tally, step.length);
  }
};

}  // namespace shower
