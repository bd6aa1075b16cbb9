#include "geometry/overlaps/overlaps.hpp"

#include <utility>

#include "geometry/overlaps/findings.hpp"

namespace shower {

Overlaps find_overlaps(model::Detector const& detector, OverlapSearch const& search) {
  Suspects suspects(detector, search.tolerance);
  OverlapProbe probe(suspects.solids(), search.tolerance, search.seed);
  Findings findings(detector, suspects);
  std::optional<std::size_t> cornered_solid;
  std::vector<Vec3d> corners;
  bool complete = true;
  for (std::uint32_t mother = 0; mother < detector.volumes.size(); ++mother) {
    std::size_t pairs = 0;
    auto const look = [&](Suspect const& suspect) {
      std::size_t const solid = detector.volumes[suspects.placement(suspect).volume].solid;
      if (std::exchange(cornered_solid, solid) != solid) {
        corners = probe.find_corners(suspects.store().solid(solid), suspects.store().bounds(solid));
      }
      // Each of two siblings takes its turn, with its own corners and half of the rays.
      Witness const witness =
          probe.search(suspects.trespass(suspect), corners, suspects.region(suspect),
                       suspect.sibling ? (search.rays + 1) / 2 : search.rays);
      if (witness.depth > search.tolerance && findings.add(suspect, witness)) ++pairs;
      return pairs < max_overlaps_in_mother;
    };
    suspects.for_each(mother, detector.volumes[mother].daughters.size(), UINT64_MAX, look);
    complete &= pairs < max_overlaps_in_mother;
  }
  return {findings.deepest(), complete};
}

}  // namespace shower
