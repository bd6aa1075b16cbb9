#include "geant4/app/split_regions.hpp"

#include <fmt/format.h>

#include <G4LogicalVolume.hh>
#include <G4ProductionCutsTable.hh>
#include <G4Region.hh>
#include <algorithm>
#include <map>

namespace shower::g4 {
namespace {

/// A volume with a longer walk than this becomes the root of a region.
constexpr std::size_t longest_walk = 300;

class Splitter {
 public:
  struct Walk {
    std::size_t length = 1;
    int level = 0;  ///< The most new roots on a path down.
  };

  /// Splits off the large volumes below this one.
  Walk walk_within(G4LogicalVolume const& mother) {
    Walk walk;
    for (std::size_t i = 0; i < mother.GetNoDaughters(); ++i) {
      Walk const part = walk_of(*mother.GetDaughter(i)->GetLogicalVolume());
      walk = {walk.length + part.length, std::max(walk.level, part.level)};
    }
    return walk;
  }

 private:
  Walk walk_of(G4LogicalVolume& logical) {
    if (auto const known = walks_.find(&logical); known != walks_.end()) return known->second;
    Walk walk = walk_within(logical);
    if (walk.length > longest_walk && !logical.IsRootRegion()) make_root(logical, ++walk.level);
    if (logical.IsRootRegion()) walk.length = 1;
    return walks_[&logical] = walk;
  }

  /// Each region costs a walk of the whole tree, so the roots of a level share one.
  void make_root(G4LogicalVolume& logical, int level) {
    G4ProductionCuts* const cuts =
        logical.GetRegion() != nullptr
            ? logical.GetRegion()->GetProductionCuts()
            : G4ProductionCutsTable::GetProductionCutsTable()->GetDefaultProductionCuts();
    G4Region*& region = regions_[{cuts, level}];
    if (region == nullptr) {
      region = new G4Region(fmt::format("part {}", regions_.size()));
      region->SetProductionCuts(cuts);
    }
    region->AddRootLogicalVolume(&logical);
  }

  std::map<G4LogicalVolume const*, Walk> walks_;
  std::map<std::pair<G4ProductionCuts*, int>, G4Region*> regions_;
};

}  // namespace

void split_regions(G4LogicalVolume& world) { Splitter().walk_within(world); }

}  // namespace shower::g4
