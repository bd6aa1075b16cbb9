#include "transport/scoring/crossings.hpp"

#include "transport/volume_names.hpp"

namespace shower {

std::vector<Screen> screens_of(model::Detector const& detector,
                               std::vector<std::string> const& names) {
  std::vector<bool> const chosen = select_volumes(detector, names, "crossings.volumes");
  std::vector<Screen> screens(chosen.size());
  // Daughters precede their mothers.
  for (std::size_t mother = 0; mother < screens.size(); ++mother) {
    screens[mother].chosen = screens[mother].leads = chosen[mother];
    for (model::Placement const& daughter : detector.volumes[mother].daughters) {
      screens[mother].leads |= screens[daughter.volume].leads;
    }
  }
  for (std::size_t mother = screens.size(); mother-- > 0;) {
    for (model::Placement const& daughter : detector.volumes[mother].daughters) {
      screens[daughter.volume].within |= screens[mother].chosen || screens[mother].within;
    }
  }
  return screens;
}

}  // namespace shower
