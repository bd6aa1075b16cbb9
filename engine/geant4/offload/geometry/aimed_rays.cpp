#include "geant4/offload/geometry/aimed_rays.hpp"

#include <G4VSolid.hh>
#include <algorithm>
#include <unordered_map>

#include "geant4/offload/geometry/own_random.hpp"

namespace shower::g4 {
namespace {

class Aimer {
 public:
  explicit Aimer(G4VPhysicalVolume& world) : world_(world), volumes_{world.GetLogicalVolume()} {
    for (std::size_t next = 0; next < volumes_.size(); ++next) {
      G4LogicalVolume const* const mother = volumes_[next];
      for (std::size_t i = 0; i < mother->GetNoDaughters(); ++i) {
        G4VPhysicalVolume* const physical = mother->GetDaughter(i);
        std::vector<Site>& sites = sites_[physical->GetLogicalVolume()];
        if (sites.empty()) volumes_.push_back(physical->GetLogicalVolume());
        sites.push_back({mother, i});
      }
    }
  }

  std::vector<AimedRay> rays() {
    std::vector<AimedRay> aimed;
    std::size_t const for_each_volume = std::max<std::size_t>(2, 1024 / volumes_.size());
    double copies = 0;
    for (G4LogicalVolume const* const volume : volumes_) {
      for (std::size_t i = 0; i < for_each_volume; ++i) aimed.push_back(ray_in(path_to(volume)));
      copies += static_cast<double>(daughter_count(*volume));
    }
    // Evenly through all the mothers' daughters.
    double const stride = std::max(0.25, copies / 4096);
    double next = stride / 2;
    for (G4LogicalVolume const* const mother : volumes_) {
      auto const count = static_cast<double>(daughter_count(*mother));
      for (; next < count; next += stride) {
        std::vector<Daughter> path = path_to(mother);
        path.push_back(daughter_at(*mother, static_cast<std::size_t>(next)));
        aimed.push_back(ray_in(path));
      }
      next -= count;
    }
    return aimed;
  }

 private:
  /// Where a logical volume is placed.
  struct Site {
    G4LogicalVolume const* mother;
    std::size_t index;
  };

  /// From the world's daughter down to any touchable of the volume.
  std::vector<Daughter> path_to(G4LogicalVolume const* volume) {
    std::vector<Daughter> path;
    while (volume != volumes_.front()) {
      std::vector<Site> const& sites = sites_.at(volume);
      auto const [mother, index] = sites[random_.below(sites.size())];
      std::size_t const copy = random_.below(mother->GetDaughter(index)->GetMultiplicity());
      path.push_back(daughter_at(*mother, index + copy));
      volume = mother;
    }
    std::ranges::reverse(path);
    return path;
  }

  AimedRay ray_in(std::vector<Daughter> const& path) {
    G4NavigationHistory history;
    history.SetFirstEntry(&world_);
    for (Daughter const& daughter : path) enter(history, daughter);
    G4VSolid const& solid = *history.GetTopVolume()->GetLogicalVolume()->GetSolid();
    G4ThreeVector low;
    G4ThreeVector high;
    solid.BoundingLimits(low, high);
    // A thin shell is seldom met so, but a ray from within its box is likely to cross it.
    G4ThreeVector point = random_.point(low, high);
    for (int left = 8; left > 0 && solid.Inside(point) != kInside; --left) {
      point = random_.point(low, high);
    }
    if (history.GetTopVolumeType() == kReplica) move_into_ring(path.back(), point);
    return {history.GetTopTransform().InverseTransformPoint(point), random_.direction(),
            2 * (high - low).mag()};
  }

  /// The copies of a radial replica share a frame and a solid.
  void move_into_ring(Daughter const& replica, G4ThreeVector& point) {
    EAxis axis = kUndefined;
    int count = 0;
    double width = 0;
    double offset = 0;
    bool consuming = false;
    replica.physical->GetReplicationData(axis, count, width, offset, consuming);
    if (axis == kRho) point.setPerp(offset + width * (replica.copy + random_.fraction()));
  }

  G4VPhysicalVolume& world_;
  std::vector<G4LogicalVolume const*> volumes_;  ///< The world is first.
  std::unordered_map<G4LogicalVolume const*, std::vector<Site>> sites_;
  OwnRandom random_{1};
};

}  // namespace

std::vector<AimedRay> aim_rays(G4VPhysicalVolume& world) { return Aimer(world).rays(); }

}  // namespace shower::g4
