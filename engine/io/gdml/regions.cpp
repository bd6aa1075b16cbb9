#include "io/gdml/regions.hpp"

#include <charconv>
#include <string>

#include "io/files/line_reader.hpp"
#include "io/gdml/solids/dimensions.hpp"

namespace shower::gdml {
namespace {

/// Experiments add settings of their own to regions, which need no warning.
bool resembles_a_setting(std::string_view type) {
  std::string const lower = lower_case(type);
  return lower.find("cut") != std::string::npos || lower.starts_with("vol");
}

}  // namespace

void Regions::read(Element element) {
  if (element.tag() != "auxiliary" || element.attribute("auxtype") != "Region") return;
  element.spend(Resource::definitions, 1);
  Region& region = regions_.emplace_back();
  // Positrons and protons are made at any energy, so `poscut` and `pcut` change nothing.
  defines_.for_each_child(element, [&](Element child) {
    auto const type = child.attribute("auxtype");
    if (type == "volume") {
      child.spend(Resource::definitions, 1);
      region.roots.push_back({child, defines_.name(child, "auxvalue")});
    } else if (type == "gamcut") {
      region.photon_cut = read_cut(child);
    } else if (type == "ecut") {
      region.electron_cut = read_cut(child);
    } else if (type == "ulimits") {
      child.warn("user limits are ignored, as by Geant4's standard physics");
    } else if (type != "poscut" && type != "pcut" && resembles_a_setting(type.value_or(""))) {
      child.warn("it is ignored: a region takes volume, gamcut, ecut, poscut and pcut as auxtype");
    }
  });
}

double Regions::read_cut(Element element) {
  if (!element.attribute("auxunit")) element.fail("a cut needs its unit in auxunit");
  double cut =
      defines_.length(element, "auxvalue", Defines::unit(element, "auxunit", Dimension::length, 1));
  if (cut < 0) element.fail("a cut must not be negative");
  cut = math::max(cut, surface_tolerance);  // As in Geant4, 0 means the lowest threshold.
  // Drops the rounding of the change of unit, so that 0.7 mm is the same cut as 0.07 cm.
  std::string const digits = fmt::format("{:.14e}", cut);
  std::from_chars(digits.data(), digits.data() + digits.size(), cut);
  return cut;
}

std::unordered_map<std::size_t, model::RangeCuts> Regions::root_cuts(Structure const& structure,
                                                                     std::size_t world) const {
  std::unordered_map<std::size_t, Region const*> owners;
  for (Region const& region : regions_) {
    for (auto const& [root, name] : region.roots) {
      auto const volumes = structure.find_loosely(name);
      if (volumes.empty()) {
        root.warn("no volume '{}' is defined; as by Geant4, it is ignored", name);
        continue;
      }
      root.spend(Resource::xml_items, static_cast<double>(volumes.size()) - 1);
      for (std::size_t const volume : volumes) {
        if (owners.try_emplace(volume, &region).first->second != &region) {
          root.fail("the volume '{}' is already in another region", name);
        }
      }
    }
  }

  auto const complete = [](Region const& region, model::RangeCuts unstated) {
    return model::RangeCuts{region.photon_cut.value_or(unstated.photon),
                            region.electron_cut.value_or(unstated.electron)};
  };
  model::RangeCuts const world_cuts =
      owners.contains(world) ? complete(*owners[world], {}) : model::RangeCuts{};
  std::unordered_map<std::size_t, model::RangeCuts> cuts{{world, world_cuts}};
  for (auto const& [volume, region] : owners) cuts[volume] = complete(*region, world_cuts);
  return cuts;
}

}  // namespace shower::gdml
