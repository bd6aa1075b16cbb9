#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/units.hpp"
#include "geometry/model.hpp"

namespace shower {

struct OverlapSearch {
  std::uint32_t rays = 200;  ///< For each pair of solids whose boxes do not keep them apart.
  double tolerance = 10 * units::nm;
  std::uint64_t seed = 1;
};

/// The search leaves a mother once it has found so many faulty pairs of placements in it.
inline constexpr std::size_t max_overlaps_in_mother = 1000;

/// The deepest of the overlaps in one mother between the placements of two logical volumes, or
/// between those of one and the mother's surface.
struct Overlap {
  std::size_t mother = 0;
  std::size_t daughter = 0;            ///< Among the mother's daughters.
  std::optional<std::size_t> sibling;  ///< None if the daughter pokes out of the mother.
  double depth = 0;                    ///< No shorter move would mend it.
  Vec3d point{};                       ///< In the overlap, in the mother's frame.
  Vec3d world_point{};                 ///< The same, in one of the mother's touchables.
  std::size_t pairs = 1;               ///< Of placements, for which this one stands.
};

struct Overlaps {
  std::vector<Overlap> found;  ///< The deepest first.
  bool complete = true;        ///< False if the search stopped at one of its bounds.
};

/// Looks in each logical volume once, however often it is placed. What it finds is certain, but it
/// may miss an overlap that is a small part of both solids and holds a corner of neither.
Overlaps find_overlaps(model::Detector const& detector, OverlapSearch const& search = {});

/// A quick search, of bounded effort, for the overlaps that could change a result. It looks for
/// gross ones first, and stops at the first that it finds of each group, so `pairs` tells nothing.
Overlaps survey_overlaps(model::Detector const& detector);

}  // namespace shower
