#pragma once

#include <G4TouchableHandle.hh>
#include <unordered_map>

#include "geant4/offload/convert.hpp"
#include "geant4/offload/runs.hpp"
#include "transport/results/track_row.hpp"

class G4UserSteppingAction;

namespace shower::g4 {

/// One of the engine's touchables, with all that a step in it tells Geant4's users.
struct Place {
  std::uint32_t placement = no_index;  ///< That is outside the world.
  std::uint64_t ancestors = 0;
  std::uint32_t volume = 0;
  Pose pose{};
  bool is_turned = false;
  G4TouchableHandle touchable{};
  G4VPhysicalVolume* physical = nullptr;
  G4LogicalVolume* logical = nullptr;
  G4Material* material = nullptr;
  G4MaterialCutsCouple const* couple = nullptr;
  G4VSensitiveDetector* detector = nullptr;
  G4UserSteppingAction* regional_action = nullptr;
  bool has_field = false;
  std::vector<Daughter> replicas{};       ///< On its path.
  std::vector<Daughter> parameterised{};  ///< Its whole path, if that has a parameterisation.

  [[nodiscard]] bool holds(TrackRow const& row) const {
    return placement == row.placement && ancestors == row.ancestors;
  }

  [[nodiscard]] G4ThreeVector position_of(TrackRow const& row) const {
    return to_geant4(is_turned ? pose.point_out(row.position) : row.position + pose.translation,
                     CLHEP::cm);
  }

  [[nodiscard]] G4ThreeVector direction_of(TrackRow const& row) const {
    auto const own = vec3_cast<double>(row.direction);
    return to_geant4(is_turned ? pose.rotation * own : own, 1.5 - 0.5 * dot(own, own));
  }

  /// Gives its repeated volumes the state that Geant4's navigator leaves them in.
  void assume() const {
    for (auto const [repeated, copy] : replicas) repeated->SetCopyNo(copy);
    if (!parameterised.empty()) assume_parameterised();
  }

  [[nodiscard]] bool is(G4VTouchable const& other) const;

 private:
  void assume_parameterised() const;
};

/// One thread's places. Each is made when it is first met.
class Places {
 public:
  explicit Places(Run const& run);

  /// Where a row leaves its track. To make one may move repeated volumes.
  Place const& at(TrackRow const& row) {
    Place const*& recent = recent_[(row.placement + 31 * row.ancestors) % recent_.size()];
    if (!recent->holds(row)) recent = &find(row);
    return *recent;
  }

  /// After an event of so many steps, forgets them all if they are many, or have served so long
  /// that to make them again costs little. Nothing may refer to one.
  void thin_out(std::uint64_t steps);

 private:
  using Key = std::pair<std::uint32_t, std::uint64_t>;
  struct Hash {
    std::size_t operator()(Key const& key) const { return key.first + 1'000'003 * key.second; }
  };

  Place const& find(TrackRow const& row);
  Place make(Location const& location);

  Plan const& plan_;
  Engines const& engines_;
  Place outside_;
  std::unordered_map<Key, Place, Hash> known_;
  std::array<Place const*, 4096> recent_{};
  std::uint64_t steps_served_ = 0;
};

}  // namespace shower::g4
