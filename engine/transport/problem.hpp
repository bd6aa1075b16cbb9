#pragma once

#include <array>
#include <cmath>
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
#include "transport/output_requests.hpp"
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

/// Where a gun's primaries start, across the beam.
struct BeamSpot {
  enum class Shape : std::uint8_t { point, normal, disc, rectangle };

  Shape shape = Shape::point;
  std::array<double, 2> half{};  ///< Across and up: the sigma, the radius, or half the size.
  std::optional<Vec3d> up{};
};

/// How a gun's energies are drawn, if not from a file's spectrum.
struct EnergySpread {
  enum class Law : std::uint8_t { none, uniform, log_uniform, normal };

  Law law = Law::none;
  double first = 0;   ///< The lowest, or the mean.
  double second = 0;  ///< The highest, or the sigma.

  /// The generator gives no normal deviate beyond 6.8.
  [[nodiscard]] double highest() const { return law == Law::normal ? first + 7 * second : second; }
};

inline constexpr std::array<std::string_view, 3> energy_law_names = {"uniform", "log_uniform",
                                                                     "normal"};

/// A particle gun.
struct Beam {
  std::vector<Particle> particles;  ///< Cycled from primary to primary.
  double energy = 0;                ///< Kinetic. Where it varies, its highest.
  Vec3d position{0, 0, 0};
  std::optional<Vec3d> direction;  ///< Of any length but 0. None for isotropic.
  std::uint64_t per_event = 1;
  std::uint64_t events = 1;
  /// For Geant4 with a hadronic list: the particles by its names. They replace `particles`.
  std::vector<std::string> names{};
  std::shared_ptr<Spectrum const> spectrum{};
  std::optional<BeamCone> cone{};
  std::optional<BeamRotation> rotation{};
  EnergySpread spread{};
  BeamSpot spot{};
  std::array<double, 2> divergence{};  ///< The sigmas of the angles across and up, in degrees.
  std::string volume{};  ///< If given, they start evenly by mass in it, and not at `position`.

  [[nodiscard]] std::uint64_t primaries() const { return per_event * events; }
  [[nodiscard]] bool varies_in_energy() const {
    return spectrum || spread.law != EnergySpread::Law::none;
  }

  /// For sharing out the work: the mean, or for a file's spectrum its highest.
  [[nodiscard]] double usual_energy() const {
    auto const [law, first, second] = spread;
    if (law == EnergySpread::Law::none) return energy;
    if (law == EnergySpread::Law::normal || first == second) return first;
    return law == EnergySpread::Law::uniform ? (first + second) / 2
                                             : (second - first) / std::log(second / first);
  }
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
  std::optional<std::uint64_t> events;  ///< So many, from the first that runs. None for all.
  std::uint64_t passes = 1;             ///< How many times over.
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
  std::optional<GridRequest> shower_grid{};
  std::optional<CrossingRequest> crossings{};
  std::uint64_t first_event = 0;  ///< Of the gun or the file. Those before it are for other jobs.

  [[nodiscard]] bool keeps_events() const { return deposits || shower_grid || crossings; }
};

}  // namespace shower
