#include "geant4/offload/replay/places.hpp"

#include <G4Region.hh>
#include <G4TouchableHistory.hh>
#include <algorithm>

namespace shower::g4 {
namespace {

/// A history has 15 levels however shallow it is. Once cleared, its spare ones share their memory.
G4TouchableHistory* lean_touchable(G4NavigationHistory const& history) {
  auto* const touchable = new G4TouchableHistory;
  const_cast<G4NavigationHistory*>(touchable->GetHistory())->Clear();
  touchable->UpdateYourself(history.GetTopVolume(), &history);
  return touchable;
}

}  // namespace

bool Place::is(G4VTouchable const& other) const {
  if (physical == nullptr || touchable->GetHistoryDepth() != other.GetHistoryDepth()) return false;
  for (int up = 0; up < other.GetHistoryDepth(); ++up) {
    if (touchable->GetVolume(up) != other.GetVolume(up)) return false;
    if (other.GetVolume(up)->IsReplicated() &&
        touchable->GetReplicaNumber(up) != other.GetReplicaNumber(up))
      return false;
  }
  return true;
}

void Place::assume_parameterised() const {
  G4NavigationHistory history;
  history.SetFirstEntry(touchable->GetVolume(touchable->GetHistoryDepth()));
  for (Daughter const& daughter : parameterised) enter(history, daughter);
}

Places::Places(Run const& run) : plan_(run.plan), engines_(*run.engines) {
  G4NavigationHistory nowhere;
  nowhere.SetFirstEntry(nullptr);
  outside_.touchable = new G4TouchableHistory(nowhere);
  recent_.fill(&outside_);
}

void Places::thin_out(std::uint64_t steps) {
  constexpr std::size_t few = 2500;
  constexpr std::size_t most = 50'000;
  // To make one takes about as long as ten steps.
  constexpr std::size_t steps_for_each = 100;
  steps_served_ += steps;
  std::size_t const count = known_.size();
  if (count < few || (count < most && steps_served_ < steps_for_each * count)) return;
  steps_served_ = 0;
  known_.clear();
  recent_.fill(&outside_);
}

Place const& Places::find(TrackRow const& row) {
  if (row.placement == no_index) return outside_;
  auto const [entry, is_new] = known_.try_emplace({row.placement, row.ancestors});
  if (is_new) entry->second = make({{}, row.ancestors, row.placement});
  return entry->second;
}

Place Places::make(Location const& location) {
  GeometryView const view = engines_.steps.front()->setup().geometry().view();
  std::vector<Daughter> path;
  climb(view, location, [&](std::uint32_t placement) {
    path.push_back(
        plan_.exported.daughter(view.placements[placement].mother, engines_.places[placement]));
    return true;
  });
  std::ranges::reverse(path);
  Place place{location.placement, location.ancestors, volume_index(view, location),
              pose_of(view, location)};
  place.is_turned = place.pose.rotation != Matrix3<double>{};
  G4NavigationHistory history;
  history.SetFirstEntry(plan_.exported.world);
  for (Daughter const& daughter : path) {
    enter(history, daughter);
    if (daughter.physical->VolumeType() == kReplica) place.replicas.push_back(daughter);
    if (daughter.physical->IsParameterised()) place.parameterised = path;
  }
  place.touchable = lean_touchable(history);
  place.physical = history.GetTopVolume();
  place.logical = place.physical->GetLogicalVolume();
  place.material = place.logical->GetMaterial();
  place.couple = place.logical->GetMaterialCutsCouple();
  place.detector = place.logical->GetSensitiveDetector();
  place.regional_action = place.logical->GetRegion()->GetRegionalSteppingAction();
  place.has_field = field_in(*place.logical) != nullptr;
  return place;
}

}  // namespace shower::g4
