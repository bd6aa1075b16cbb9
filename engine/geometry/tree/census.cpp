#include "geometry/tree/census.hpp"

#include <algorithm>
#include <vector>

#include "geometry/geometry.hpp"

namespace shower {
namespace {

std::size_t navigator_bytes(model::Detector const& detector) {
  std::size_t bytes = 0;
  static_cast<void>(Geometry(detector).view([&]<class T>(std::vector<T> const& array) {
    bytes += array.size() * sizeof(T);
    return array.data();
  }));
  return bytes;
}

}  // namespace

Census take_census(model::Detector const& detector) {
  Census census;
  census.logical_volumes = detector.volumes.size();
  census.physical_volumes = 1;
  census.solids = detector.solids.size();
  census.materials = detector.materials.size();
  census.navigator_bytes = navigator_bytes(detector);

  std::vector<double> touchables;
  std::vector<std::size_t> depths;
  for (model::Volume const& volume : detector.volumes) {
    census.touchables = 1;
    census.depth = 1;
    for (model::Placement const& daughter : volume.daughters) {
      census.touchables += touchables[daughter.volume];
      census.depth = std::max(census.depth, 1 + depths[daughter.volume]);
    }
    touchables.push_back(census.touchables);
    depths.push_back(census.depth);
    census.physical_volumes += volume.daughters.size();
    census.most_daughters = std::max(census.most_daughters, volume.daughters.size());
    census.sensitive_volumes += volume.sensitive ? 1 : 0;
  }

  SolidStore const solids(detector);
  model::Volume const& world = detector.volumes.back();
  census.world = solids.bounds(world.solid);
  if (!world.daughters.empty()) census.contents.emplace();
  for (model::Placement const& daughter : world.daughters) {
    Bounds const& bounds = solids.bounds(detector.volumes[daughter.volume].solid);
    census.contents->include(bounds.transformed(daughter.transform));
  }
  return census;
}

}  // namespace shower
