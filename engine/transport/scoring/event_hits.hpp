#pragma once

#include "transport/results/hits.hpp"
#include "transport/scoring/scorer.hpp"

namespace shower {

/// Each event's deposit in each sensitive touchable.
struct EventHits {
  static constexpr ScorerRow row{.columns = event_column, .level = Scoring::hits_and_dose};

  template<class AnyStep, class Out>
  HOST_DEVICE static void score(AnyStep const& step, Out& out) {
    auto const& world = out.world;
    std::uint64_t const quanta = to_quanta(step.loss);
    if (world.readout.sensitive[world.phantom.volume_of(step.tally)] == 0 || quanta == 0) return;
    std::uint64_t const channel = channel_of(world.geometry, world.readout, widened(step.track));
    out.sink.hit(ChannelHit::key_of(step.track.event, channel), quanta);
  }
};

}  // namespace shower
