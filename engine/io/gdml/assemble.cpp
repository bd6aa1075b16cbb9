#include "io/gdml/assemble.hpp"

#include <map>
#include <utility>
#include <variant>
#include <vector>

#include "io/gdml/text/expansion.hpp"

// Every definition follows those that it refers to. One sweep backwards therefore finds all that
// is in use, and one sweep forwards renumbers it, with no recursion.
namespace shower::gdml {
namespace {

void gather_solids(Solids const& solids, model::Detector& detector) {
  std::vector<bool> used(solids.size());
  for (model::Volume const& volume : detector.volumes) used[volume.solid] = true;
  for (std::size_t index = solids.size(); index-- > 0;) {
    if (!used[index]) continue;
    model::for_each_operand(solids[index].shape,
                            [&](model::Operand const& operand) { used[operand.solid] = true; });
  }

  std::vector<std::size_t> renumbered(solids.size());
  for (std::size_t index = 0; index < solids.size(); ++index) {
    if (!used[index]) continue;
    renumbered[index] = detector.solids.size();
    model::Solid& solid = detector.solids.emplace_back(solids[index]);
    model::for_each_operand(
        solid.shape, [&](model::Operand& operand) { operand.solid = renumbered[operand.solid]; });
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

model::Detector assemble(Element world, Materials const& materials, Solids& solids,
                         Structure const& structure, Regions const& regions) {
  model::Detector detector;
  detector.volumes = expand_volumes(world, structure, regions, solids);
  gather_solids(solids, detector);
  gather_materials(materials, detector);
  return detector;
}

}  // namespace shower::gdml
