#include "transport/readout.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace shower {

Readout::Readout(Geometry const& geometry, std::vector<bool> const& sensitive)
    : sensitive_(sensitive.begin(), sensitive.end()),
      offsets_(geometry.copy_numbers().size()),
      branches_(sensitive.size()) {
  GeometryView const view = geometry.view();
  // The sensitive touchables that one copy of each volume brings. Daughters precede their mothers.
  std::vector<std::uint64_t> channels(sensitive.begin(), sensitive.end());
  for (std::size_t mother = 0; mother < channels.size(); ++mother) {
    for (std::uint32_t const placement : geometry.daughters(mother)) {
      std::uint64_t const count = channels[view.placements[placement].volume];
      if (count == 0) continue;
      branches_[mother].push_back(placement);
      offsets_[placement] = channels[mother];
      channels[mother] += count;
      if (channels[mother] >> channel_bits != 0) {
        throw InputError("deposits: the sensitive volumes have more than 2^{} touchables",
                         channel_bits);
      }
    }
  }
}

Channel Readout::describe(Geometry const& geometry, std::uint64_t channel) const {
  GeometryView const view = geometry.view();
  Channel found{sensitive_.size() - 1, {}, {0, 0, 0}};
  Location location{{}, 0, view.world};
  while (channel > 0 || sensitive_[found.volume] == 0) {
    auto const after =
        std::ranges::upper_bound(branches_[found.volume], channel, {},
                                 [&](std::uint32_t placement) { return offsets_[placement]; });
    go_down(view, location, *(after - 1));
    channel -= offsets_[location.placement];
    found.volume = volume_index(view, location);
    found.copies.push_back(geometry.copy_numbers()[location.placement]);
  }
  found.origin = pose_of(view, location).translation;
  return found;
}

}  // namespace shower
