#include "io/gdml/assemble.hpp"

#include <map>
#include <utility>
#include <variant>
#include <vector>

#include "io/gdml/limits.hpp"

// Every definition follows those that it refers to. One sweep backwards therefore finds all that
// is in use, and one sweep forwards renumbers it, with no recursion.
namespace shower::gdml {
namespace {

/// For each set of cuts under which a volume is reached, the index of its copy in the detector.
using Copies = std::map<std::pair<double, double>, std::size_t>;

/// Volumes whose solids and materials still have the file's indices.
std::vector<model::Volume> gather_volumes(Element world_reference, Structure const& structure,
                                          Regions const& regions) {
  std::size_t const world = structure.resolve(world_reference);
  auto const root_cuts = regions.root_cuts(structure, world);
  auto const cuts_of = [&](std::size_t volume, Copies::key_type inherited) {
    auto const root = root_cuts.find(volume);
    return root == root_cuts.end() ? inherited
                                   : std::pair(root->second.photon, root->second.electron);
  };

  std::vector<Copies> copies(world + 1);
  copies[world].try_emplace(cuts_of(world, {}));
  std::size_t placements = 0;
  for (std::size_t index = world + 1; index-- > 0;) {
    for (auto const& [cuts, copy] : copies[index]) {
      placements += structure[index].daughters.size();
      if (placements > max_placements) {
        world_reference.fail("it holds more than the limit of {} placements", max_placements);
      }
      for (model::Placement const& daughter : structure[index].daughters) {
        copies[daughter.volume].try_emplace(cuts_of(daughter.volume, cuts));
      }
    }
  }

  std::vector<model::Volume> volumes;
  for (std::size_t index = 0; index <= world; ++index) {
    for (auto& [cuts, copy] : copies[index]) {
      copy = volumes.size();
      model::Volume& volume = volumes.emplace_back(structure[index]);
      volume.cuts = {cuts.first, cuts.second};
      for (model::Placement& daughter : volume.daughters) {
        daughter.volume = copies[daughter.volume].at(cuts_of(daughter.volume, cuts));
      }
    }
  }
  return volumes;
}

void gather_solids(Solids const& solids, model::Detector& detector) {
  std::vector<bool> used(solids.size());
  for (model::Volume const& volume : detector.volumes) used[volume.solid] = true;
  for (std::size_t index = solids.size(); index-- > 0;) {
    if (!used[index]) continue;
    if (auto const* boolean = std::get_if<model::Boolean>(&solids[index].shape)) {
      used[boolean->first.solid] = used[boolean->second.solid] = true;
    }
  }

  std::vector<std::size_t> renumbered(solids.size());
  for (std::size_t index = 0; index < solids.size(); ++index) {
    if (!used[index]) continue;
    renumbered[index] = detector.solids.size();
    model::Solid& solid = detector.solids.emplace_back(solids[index]);
    if (auto* boolean = std::get_if<model::Boolean>(&solid.shape)) {
      boolean->first.solid = renumbered[boolean->first.solid];
      boolean->second.solid = renumbered[boolean->second.solid];
    }
  }
  for (model::Volume& volume : detector.volumes) volume.solid = renumbered[volume.solid];
}

void gather_materials(Materials const& materials, model::Detector& detector) {
  std::map<std::size_t, std::size_t> renumbered;
  for (model::Volume& volume : detector.volumes) {
    auto const [entry, is_new] = renumbered.try_emplace(volume.material, renumbered.size());
    if (is_new) detector.materials.push_back(materials.make(volume.material));
    volume.material = entry->second;
  }
}

}  // namespace

model::Detector assemble(Element world, Materials const& materials, Solids const& solids,
                         Structure const& structure, Regions const& regions) {
  model::Detector detector;
  detector.volumes = gather_volumes(world, structure, regions);
  gather_solids(solids, detector);
  gather_materials(materials, detector);
  return detector;
}

}  // namespace shower::gdml
