#include "transport/masses/phantom_matter.hpp"

#include <fmt/format.h>

#include "transport/masses/cell_masses.hpp"

namespace shower {
namespace {

/// By volume: whether some path from the world leads to it that does not pass the phantom's box.
std::vector<bool> placed_outside_phantom(model::Detector const& detector) {
  std::vector<bool> outside(detector.volumes.size());
  outside.back() = true;
  for (std::size_t mother = outside.size(); mother-- > 0;) {
    if (!outside[mother] || mother == detector.phantom->volume) continue;
    for (model::Placement const& daughter : detector.volumes[mother].daughters)
      outside[daughter.volume] = true;
  }
  return outside;
}

}  // namespace

std::map<std::string, PhantomMatter> phantom_matter(model::Detector const& detector) {
  model::Phantom const& phantom = *detector.phantom;
  std::size_t const volumes = detector.volumes.size();
  std::vector<double> grams(volumes);
  if (detector.volumes[phantom.volume].daughters.empty()) {
    grams.insert(grams.end(), phantom.masses.begin(), phantom.masses.end());
  } else {
    grams = masses_in_phantom(detector);
    for (double& each : grams) each *= phantom.copies;
  }
  auto const name_of = [&](std::size_t tally) {
    return tally < volumes ? detector.materials[detector.volumes[tally].material].name
                           : phantom.materials[tally - volumes].name;
  };
  std::map<std::string, PhantomMatter> matter;
  for (std::size_t tally = 0; tally < grams.size(); ++tally) {
    if (!(grams[tally] > 0)) continue;
    PhantomMatter& each = matter[name_of(tally)];
    each.tallies.push_back(tally);
    each.grams += grams[tally];
  }
  std::vector<bool> const outside = placed_outside_phantom(detector);
  for (std::size_t volume = 0; volume < volumes; ++volume) {
    if (!(grams[volume] > 0) || !outside[volume] || matter.erase(name_of(volume)) == 0) continue;
    fmt::print(stderr,
               "warning: dose_by_material leaves out {}, since '{}' is placed both in the phantom "
               "and outside it; make those two logical volumes\n",
               name_of(volume), detector.volumes[volume].name);
  }
  return matter;
}

}  // namespace shower
