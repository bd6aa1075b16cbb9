#include "geometry/overlaps/findings.hpp"

#include <algorithm>
#include <functional>

namespace shower {
namespace {

/// For each volume, from the frame of one of its touchables to the world's.
std::vector<model::Transform> world_poses(model::Detector const& detector) {
  std::vector<model::Transform> poses(detector.volumes.size());
  for (std::size_t mother = poses.size(); mother-- > 0;) {
    for (model::Placement const& daughter : detector.volumes[mother].daughters) {
      poses[daughter.volume] = {poses[mother].rotation * daughter.transform.rotation,
                                transformed(poses[mother], daughter.transform.translation)};
    }
  }
  return poses;
}

}  // namespace

Findings::Group Findings::group_of(Suspect const& suspect) const {
  std::size_t const own = suspects_.placement(suspect).volume;
  std::size_t const other = suspects_.other_volume(suspect);
  return {suspect.mother, std::min(own, other), std::max(own, other)};
}

bool Findings::add(Suspect const& suspect, Witness const& witness) {
  auto const [mother, daughter, sibling] =
      suspect.sibling && *suspect.sibling < suspect.daughter ? reversed(suspect) : suspect;
  auto const [entry, is_new] =
      groups_[group_of(suspect)].try_emplace({daughter, sibling.value_or(daughter)});
  if (witness.depth > entry->second.depth) {
    entry->second = {mother, daughter, sibling, witness.depth,
                     transformed(suspects_.placement(suspect).transform, witness.point)};
  }
  return is_new;
}

std::vector<Overlap> Findings::deepest() const {
  if (groups_.empty()) return {};
  std::vector<model::Transform> const poses = world_poses(detector_);
  std::vector<Overlap> found;
  for (auto const& [group, pairs] : groups_) {
    auto const depth = [](auto const& entry) { return entry.second.depth; };
    Overlap& overlap = found.emplace_back(std::ranges::max_element(pairs, {}, depth)->second);
    overlap.world_point = transformed(poses[overlap.mother], overlap.point);
    overlap.pairs = pairs.size();
  }
  std::ranges::stable_sort(found, std::greater{}, &Overlap::depth);
  return found;
}

}  // namespace shower
