#include "transport/scoring/readout.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "geometry/navigation/landmark.hpp"

namespace shower {

Readout::Readout(model::Detector const& detector, Geometry const& geometry,
                 std::vector<bool> const& sensitive)
    : geometry_(geometry),
      sensitive_(sensitive.begin(), sensitive.end()),
      offsets_(geometry.copy_numbers().size()),
      branches_(sensitive.size()),
      landmarks_(sensitive.size()) {
  GeometryView const view = geometry.view();
  // The sensitive touchables that one copy of each volume brings. Daughters precede their mothers.
  std::vector<std::uint64_t> channels(sensitive.begin(), sensitive.end());
  for (std::size_t mother = 0; mother < channels.size(); ++mother) {
    if (sensitive[mother]) landmarks_[mother] = landmark_of(detector, geometry, mother);
    std::vector<std::uint32_t> const& daughters = geometry.daughters(mother);
    for (std::uint32_t place = 0; place < daughters.size(); ++place) {
      std::uint32_t const placement = daughters[place];
      std::uint64_t const count = channels[view.placements[placement].volume];
      if (count == 0) continue;
      branches_[mother].push_back(place);
      offsets_[placement] = channels[mother];
      channels[mother] += count;
      if (channels[mother] >> channel_bits != 0) {
        throw InputError("deposits: the sensitive volumes have more than 2^{} touchables",
                         channel_bits);
      }
    }
  }
  count_ = channels.back();
}

Channel Readout::describe(std::uint64_t channel) const {
  GeometryView const view = geometry_.view();
  Channel found{sensitive_.size() - 1, {}};
  Location location{{}, 0, view.world};
  while (channel > 0 || sensitive_[found.volume] == 0) {
    std::vector<std::uint32_t> const& daughters = geometry_.daughters(found.volume);
    auto const after =
        std::ranges::upper_bound(branches_[found.volume], channel, {},
                                 [&](std::uint32_t place) { return offsets_[daughters[place]]; });
    go_down(view, location, daughters[found.places.emplace_back(*(after - 1))]);
    channel -= offsets_[location.placement];
    found.volume = volume_index(view, location);
    found.copies.push_back(geometry_.copy_numbers()[location.placement]);
  }
  found.landmark = pose_of(view, location).point_out(landmarks_[found.volume]);
  return found;
}

}  // namespace shower
