#include "geant4/offload/plan/plan.hpp"

#include <fmt/ranges.h>

#include <G4HadronicProcess.hh>
#include <G4ProductionCutsTable.hh>
#include <G4RegionStore.hh>
#include <set>

#include "core/error.hpp"
#include "geant4/offload/plan/local_obstacles.hpp"
#include "io/tables/maps/field_map_file.hpp"

namespace shower::g4 {
namespace {

/// Each has its own tables, and its own copy of the geometry.
constexpr std::size_t most_shares = 4;

/// What the engine would need in a logical volume.
struct Need {
  PhysicsMatch physics{};
  FieldModel field{};
  std::string obstacle{};

  bool operator==(Need const&) const = default;
};

G4MaterialCutsCouple const* couple_of(ExportedDetector const& exported, std::size_t volume) {
  return exported.logical[volume]->GetRegion()->FindCouple(
      exported.materials[exported.detector.volumes[volume].material]);
}

/// A shower's steps grow in number as the cuts in its dense matter fall.
double highest_energy_for(ExportedDetector const& exported) {
  auto const& cuts =
      *G4ProductionCutsTable::GetProductionCutsTable()->GetEnergyCutsVector(idxG4ElectronCut);
  double lowest = 50 * CLHEP::keV;
  for (std::size_t volume = 0; volume < exported.logical.size(); ++volume) {
    G4MaterialCutsCouple const* const couple = couple_of(exported, volume);
    if (couple != nullptr && couple->GetMaterial()->GetDensity() > 0.1 * CLHEP::g / CLHEP::cm3) {
      lowest = std::min(lowest, cuts[couple->GetIndex()]);
    }
  }
  return 1e6 * lowest;
}

/// Copies of one logical volume have one owner.
std::map<G4LogicalVolume const*, Need> needs_of(Plan const& plan,
                                                showerbench::OffloadOptions const& options,
                                                HostProcesses const& host) {
  ExportedDetector const& exported = plan.exported;
  std::vector<std::string> const obstacles = local_obstacles(exported, host, options.regions);
  std::map<G4MaterialCutsCouple const*, Need> by_couple = {
      {nullptr, {.obstacle = "a material that Geant4 has no tables for"}}};
  std::map<G4LogicalVolume const*, Need> needs;
  for (std::size_t volume = 0; volume < obstacles.size(); ++volume) {
    auto const [known, is_new] = by_couple.try_emplace(couple_of(exported, volume));
    try {
      if (is_new) known->second.physics = match_physics(host, *known->first);
    } catch (InputError const& error) {
      known->second.obstacle = error.what();
    }
    Need need = known->second;
    need.physics.msc &= options.msc;
    need.physics.fluctuations &= options.fluctuations;
    need.field = plan.fields[volume].model;
    for (std::string const* const cause : {&plan.fields[volume].obstacle, &obstacles[volume]}) {
      if (!cause->empty()) need.obstacle = *cause;
    }
    Need& common = needs.try_emplace(exported.logical[volume], need).first->second;
    if (common != need && common.obstacle.empty()) {
      common.obstacle =
          need.obstacle.empty() ? "copies that differ in their field or physics" : need.obstacle;
    }
  }
  return needs;
}

/// A volume with no field goes with any field.
int share_for(Need const& need, std::vector<Share>& shares, std::size_t volumes) {
  for (std::size_t index = 0; index < shares.size(); ++index) {
    Share& share = shares[index];
    if (share.physics != need.physics) continue;
    if (share.field == FieldModel{}) share.field = need.field;
    if (share.field == need.field || need.field == FieldModel{}) return static_cast<int>(index);
  }
  if (shares.size() == most_shares) return Plan::geant4;
  shares.push_back({need.physics, need.field, std::vector<std::uint8_t>(volumes, 1),
                    std::vector<Within>(volumes, Within::all)});
  return static_cast<int>(shares.size()) - 1;
}

void share_out(Plan& plan, showerbench::OffloadOptions const& options, HostProcesses const& host) {
  auto const needs = needs_of(plan, options, host);
  std::size_t const count = plan.exported.logical.size();
  for (std::size_t volume = 0; volume < count; ++volume) {
    G4LogicalVolume const* const logical = plan.exported.logical[volume];
    Need const& need = needs.at(logical);
    int const owner = need.obstacle.empty() ? share_for(need, plan.shares, count) : Plan::geant4;
    if (owner == Plan::geant4) {
      std::string const cause =
          need.obstacle.empty() ? "too many different fields and lists" : need.obstacle;
      plan.kept[cause].push_back(plan.exported.detector.volumes[volume].name);
      continue;
    }
    plan.owners.resize(std::max<std::size_t>(plan.owners.size(), logical->GetInstanceID() + 1),
                       Plan::geant4);
    plan.owners[logical->GetInstanceID()] = owner;
    plan.shares[owner].hands_back[volume] = 0;
    if (need.field == FieldModel{}) plan.shares[owner].field_within[volume] = Within::none;
  }
  for (Share& share : plan.shares) {
    if (share.field == FieldModel{} || std::ranges::count(share.field_within, Within::none) == 0)
      share.field_within.clear();
  }
}

void add_remarks(Plan& plan, HostProcesses const& host) {
  std::set<std::string> nuclear;
  for (auto const& own : host.particles) {
    if (own.nuclear != nullptr) nuclear.insert(own.nuclear->GetProcessName());
  }
  if (plan.sums_hits) {
    plan.remarks.emplace_back(
        "Hits are summed: no action sees these tracks, and they have no time or length");
    if (!nuclear.empty())
      plan.remarks.push_back(fmt::format("Left out: {}", fmt::join(nuclear, ", ")));
    return;
  }
  std::vector<std::string> kept(nuclear.begin(), nuclear.end());
  if (plan.keeps_positronium) kept.emplace_back("annihilation at rest");
  kept.push_back(fmt::format("tracks above {:.3g} GeV", plan.highest_energy / CLHEP::GeV));
  plan.remarks.push_back(fmt::format("Geant4 also keeps {}", fmt::join(kept, ", ")));
}

}  // namespace

Plan Planner::make(showerbench::OffloadOptions const& options, HostProcesses const& host) {
  for (std::string const& region : options.regions) {
    if (G4RegionStore::GetInstance()->GetRegion(region, /*verbose=*/false) != nullptr) continue;
    throw InputError("/showerbench/regions: there is no region named '{}'", region);
  }
  if (!given_map_ && !options.field_map.empty()) {
    given_map_ = std::make_shared<FieldMap>(read_field_map(options.field_map));
  }
  Plan plan;
  try {
    if (!host.obstacle.empty()) throw InputError("{}", host.obstacle);
    plan.exported = geometry_.read();
  } catch (InputError const& error) {
    plan.remarks.push_back(fmt::format("Geant4 keeps every track: {}", error.what()));
    return plan;
  }
  plan.fingerprint = geometry_.fingerprint();
  plan.fields = fields_.match(plan.exported, plan.fingerprint, given_map_);
  if (fields_.has_overruled_map()) {
    plan.remarks.push_back(
        fmt::format("The map {} is not used where Geant4's field differs from it, or is uniform",
                    options.field_map));
  }
  plan.highest_energy = highest_energy_for(plan.exported);
  plan.keeps_positronium = has_positronium();
  share_out(plan, options, host);
  plan.sums_hits = options.summed_hits && plan.shares.size() == 1 && plan.kept.empty();
  if (options.summed_hits && !plan.sums_hits) {
    plan.remarks.emplace_back(
        "Hits are not summed, since one set-up of the engine cannot take every volume");
  }
  if (!plan.shares.empty()) add_remarks(plan, host);
  if (!options.ignored_processes.empty()) {
    plan.remarks.push_back(fmt::format("Ignored in the engine's volumes: {}",
                                       fmt::join(options.ignored_processes, ", ")));
  }
  return plan;
}

}  // namespace shower::g4
