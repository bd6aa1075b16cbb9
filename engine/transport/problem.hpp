#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/particle.hpp"
#include "core/units.hpp"
#include "core/vec3.hpp"
#include "physics/action_table.hpp"
#include "transport/dose_request.hpp"
#include "transport/source/spectrum.hpp"

namespace shower {

inline constexpr std::uint64_t max_primaries = 1'000'000'000'000;
inline constexpr double min_primary_energy = 1 * units::keV;
inline constexpr double max_primary_energy = 1 * units::TeV;

inline constexpr std::string_view hadronic_list = "FTFP_BERT";

/// Angles are in degrees.
struct BeamCone {
  double half_angle = 0;
  std::optional<double> half_angle_up{};  ///< If given, the cone is rectangular.
  std::optional<Vec3d> up{};
};

struct BeamRotation {
  Vec3d axis{0, 0, 1};
  Vec3d centre{0, 0, 0};
  double arc = 360;                      ///< In degrees, anticlockwise.
  std::optional<std::uint64_t> views{};  ///< Equally spaced from the start. None for any angle.
};

/// A particle gun.
struct Beam {
  std::vector<Particle> particles;  ///< Cycled from primary to primary.
  double energy = 0;                ///< Kinetic. With a spectrum, its highest.
  Vec3d position{0, 0, 0};
  std::optional<Vec3d> direction;  ///< Of any length but 0. None for isotropic.
  std::uint64_t per_event = 1;
  std::uint64_t events = 1;
  /// For Geant4 with a hadronic list: the particles by its names. They replace `particles`.
  std::vector<std::string> names{};
  std::shared_ptr<Spectrum const> spectrum{};
  std::optional<BeamCone> cone{};
  std::optional<BeamRotation> rotation{};

  [[nodiscard]] std::uint64_t primaries() const { return per_event * events; }
};

struct PhysicsOptions {
  bool msc = true;
  bool fluctuations = true;
  std::optional<double> range_cut;  ///< If given, it replaces the cuts of every volume.
  ProcessChoices processes{};
  bool hadronic = false;  ///< Whether Geant4 adds `hadronic_list`.
};

/// Which events to run.
struct EventRequest {
  std::filesystem::path file;
  std::optional<std::uint64_t> events;  ///< The file's first so many. None for all.
  std::uint64_t passes = 1;             ///< How many times over.
};

/// Where each event's deposits go.
struct DepositRequest {
  std::filesystem::path file;
  std::vector<std::string> volumes;  ///< With none, those tagged as sensitive.
};

class FieldMap;

/// What an input says of a field map's file. An empty text leaves the matter to the file.
struct FieldMapKeys {
  std::string format{};
  std::string length_unit{};
  std::string field_unit{};
};

/// Everything but the detector that the tallies depend on.
struct Problem {
  Beam beam;
  Vec3d field{0, 0, 0};  ///< Uniform, in tesla.
  PhysicsOptions physics;
  std::uint64_t seed = 1;
  std::shared_ptr<FieldMap const> field_map{};  ///< If given, it replaces `field`.
  double field_scale = 1;                       ///< Multiplies either.
  /// The field fills these volumes and all within them. With none, it fills the world.
  std::vector<std::string> field_volumes{};
  std::filesystem::path field_map_file{};
  FieldMapKeys field_map_keys{};
  std::optional<EventRequest> events{};  ///< If given, they replace `beam`.
  std::optional<DepositRequest> deposits{};
  std::optional<PhantomRequest> phantom{};
  std::optional<DoseRequest> dose{};
  std::vector<std::string> scores{};  ///< The names of further scorers.
};

}  // namespace shower
