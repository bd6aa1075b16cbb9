#include "io/gdml.hpp"

#include <algorithm>
#include <array>
#include <random>

#include "fuzz/fuzz.hpp"
#include "geometry/geometry.hpp"
#include "io/gdml/text/geant4_copy.hpp"

/// What follows a form feed is the file `part`, for entities and modules.
void shower::fuzz::parse(std::string_view input) {
  std::size_t const end = std::min(input.find('\f'), input.size());
  write("part", input.substr(std::min(end + 1, input.size())));
  std::filesystem::path const main = write("main.gdml", input.substr(0, end));
  model::Detector const detector = read_gdml(main, {static_cast<GdmlUse>(input.size() % 4)});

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
  gdml::copy_for_geant4(main, {}, main.parent_path());
  try {
    Geometry const geometry(detector);
  } catch (InputError const&) {
    // The navigator's limits name a volume or a solid, and no file.
  }
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

/// Most changes of bytes only break the XML, so three in four set a number to an awkward one.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  constexpr std::array awkward = {"0",    "1",     "-1",     "2",     "3",      "0.5",
                                  "90",   "360",   "pi/2",   "pi",    "2*pi",   "1e-9",
                                  "1e12", "1e300", "-1e300", "10000", "1e-320", "2147483648"};
  std::mt19937 random(seed);
  std::string text(reinterpret_cast<char const*>(data), size);
  std::size_t const digit = text.find_first_of("0123456789", random() % (size + 1));
  std::size_t const open = text.rfind("=\"", digit);
  std::size_t const close = text.find('"', digit);
  if (random() % 4 == 0 || open == text.npos || close == text.npos) {
    return LLVMFuzzerMutate(data, size, room);
  }
  text.replace(open + 2, close - open - 2, awkward[random() % awkward.size()]);
  return text.copy(reinterpret_cast<char*>(data), room);
}
// NOLINTEND(readability-identifier-naming)
