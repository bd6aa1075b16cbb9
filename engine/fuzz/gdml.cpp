#include "io/gdml.hpp"

#include <algorithm>

#include "fuzz/fuzz.hpp"
#include "geometry/geometry.hpp"

/// What follows a form feed is the file `part`, for entities and modules.
void shower::fuzz::parse(std::string_view input) {
  std::size_t const end = std::min(input.find('\f'), input.size());
  write("part", input.substr(std::min(end + 1, input.size())));
  model::Detector const detector = read_gdml(write("main.gdml", input.substr(0, end)));

  std::size_t placements = 0;
  for (std::size_t index = 0; index < detector.volumes.size(); ++index) {
    model::Volume const& volume = detector.volumes[index];
    require(volume.solid < detector.solids.size() && volume.material < detector.materials.size(),
            "a volume has no solid or no material");
    for (model::Placement const& daughter : volume.daughters) {
      require(daughter.volume < index, "a daughter does not precede its mother");
      require(is_finite(daughter.transform.rotation * daughter.transform.translation),
              "a placement is not finite");
      ++placements;
    }
  }
  if (placements > 1000) return;  // More would only slow the search.
  try {
    Geometry const geometry(detector);
  } catch (InputError const&) {
    // The navigator's limits name a volume or a solid, and no file.
  }
}
