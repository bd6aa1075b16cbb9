#pragma once

#include <optional>
#include <showerbench/offload.hpp>

#include "geant4/offload/plan/field_match.hpp"
#include "geant4/offload/plan/physics_match.hpp"
#include "geometry/navigation/touchables.hpp"

namespace shower::g4 {

/// The volumes that one set-up of the engine takes.
struct Share {
  PhysicsMatch physics;
  FieldModel field;
  std::vector<std::uint8_t> hands_back;  ///< By volume.
  std::vector<Within> field_within;      ///< By volume; empty if there is none, or it fills all.

  bool operator==(Share const&) const = default;
};

/// Who transports electrons, positrons and photons in each volume, for one run.
struct Plan {
  static constexpr int geant4 = -1;

  /// For any logical volume: an index of `shares`, or `geant4`.
  [[nodiscard]] int owner_of(G4LogicalVolume const& logical) const {
    auto const index = static_cast<std::size_t>(logical.GetInstanceID());
    return index < owners.size() ? owners[index] : geant4;
  }

  ExportedDetector exported{};
  std::size_t fingerprint = 0;
  std::vector<Share> shares{};
  std::vector<int> owners{};
  std::vector<FieldMatch> fields{};  ///< By volume.
  /// A track above this would have too many steps to hold, so Geant4 follows it until it has less.
  double highest_energy = 0;
  bool keeps_positronium = false;  ///< Geant4 does.
  bool sums_hits = false;

  std::map<std::string, std::vector<std::string>>
      kept{};  ///< The names of Geant4's volumes, by cause.
  std::vector<std::string> remarks{};
};

/// Makes each run's plan, from the Geant4 of the calling thread. It repeats no check of what is
/// unchanged.
class Planner {
 public:
  /// Throws `InputError` if the options name what does not exist.
  Plan make(showerbench::OffloadOptions const& options, HostProcesses const& host);

 private:
  GeometryReader geometry_;
  FieldSurvey fields_;
  std::shared_ptr<FieldMap const> given_map_;
};

}  // namespace shower::g4
