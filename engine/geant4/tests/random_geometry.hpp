#pragma once

#include <G4VPhysicalVolume.hh>
#include <cstdint>
#include <set>
#include <string>

namespace showerbench {

struct RandomGeometry {
  G4VPhysicalVolume* world = nullptr;
  double reach = 0;             ///< All its daughters lie within this of the origin on each axis.
  std::set<std::string> kinds;  ///< Of the solids and of the ways to place them that it has.
};

/// A world with no overlaps, of the solids and the ways to place them that the offload supports.
RandomGeometry random_geometry(std::uint64_t seed);

}  // namespace showerbench
