#include "transport/scoring/event_hits.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/names.hpp"
#include "json/spelling.hpp"
#include "transport/volume_names.hpp"

namespace shower {

std::vector<bool> sensitive_volumes(model::Detector const& detector,
                                    std::vector<std::string> const& names) {
  if (!names.empty()) return select_volumes(detector, names, "deposits.volumes");
  std::vector<bool> tagged;
  tagged.reserve(detector.volumes.size());
  for (model::Volume const& volume : detector.volumes) tagged.push_back(volume.sensitive);
  if (std::ranges::count(tagged, true) == 0) {
    throw InputError(
        "deposits: no volume of the geometry has a SensDet tag; name some in deposits.volumes");
  }
  return tagged;
}

std::vector<double> birks_constants(model::Detector const& detector,
                                    DepositRequest const& request) {
  if (!request.birks) return {};
  std::vector<std::string_view> names;
  for (model::Volume const& volume : detector.volumes)
    names.push_back(detector.materials[volume.material].name);
  if (detector.phantom) {
    for (Material const& material : detector.phantom->materials) names.push_back(material.name);
  }
  std::vector<double> constants(names.size());
  for (auto const& [given, constant] : *request.birks) {
    std::string const name = without_address(given);
    if (std::ranges::count(names, name) == 0) {
      throw InputError("deposits.birks: no volume is of a material named '{}'; the nearest is '{}'",
                       given, nearest_word(name, names));
    }
    for (std::size_t tally = 0; tally < names.size(); ++tally) {
      if (names[tally] == name) constants[tally] = constant;
    }
  }
  return constants;
}

}  // namespace shower
