#pragma once

#include <cstdint>

#include "core/particle.hpp"
#include "physics/bremsstrahlung.hpp"
#include "physics/deviates.hpp"
#include "physics/photoelectric.hpp"
#include "physics/urban_parameters.hpp"

/// The tables that transport reads. A row holds all that one look-up needs, in one cache line.
namespace shower {

using LeptonGrid = OctaveGrid<4>;
using PhotonGrid = OctaveGrid<5>;
using ShareGrid = OctaveGrid<1>;

/// Every table of energy begins at 2^-14 MeV, 61 eV.
inline constexpr int first_octave = -14;
inline constexpr double lowest_table_energy = 0x1p-14;
/// Leptons stop at or below this.
inline constexpr double tracking_cut = 1 * units::keV;

/// A function that is linear within a row.
struct alignas(16) Line {
  double start;
  double slope;

  HOST_DEVICE double operator()(double x) const { return math::fma(slope, x, start); }
};

/// What a charged step needs at its start, as functions of the fraction of the cell.
struct alignas(64) StepRow {
  Line lambda;          ///< The transport mean free path.
  Line stopping_power;  ///< Restricted, soft bremsstrahlung included.
  double range[3];      ///< A parabola.
  double bound;         ///< On the summed cross section, while up to 20% of the energy is lost.
};

/// Cross sections per length of a lepton, each added to those before it.
struct alignas(64) RateRow {
  Line bremsstrahlung;
  Line ionisation;
  Line annihilation;
  Line thickness_factor;  ///< Of multiple scattering: no cross section.
};

/// Energy as a cubic in the fraction of a cell of range.
struct alignas(32) InverseRangeRow {
  double energy[4];
};

/// Cross sections per length as functions of energy, each added to those after it. A cell with an
/// absorption edge or a threshold in it is a chain of rows.
struct alignas(64) PhotonRow {
  Line pair_production;  ///< So this is the total.
  double end;            ///< The energy from which `next` holds.
  std::int32_t next;
  std::uint32_t shells;  ///< The first `ShellShare`.
  Line compton;
  Line photoelectric;
};

/// Offsets are what a grid's cell number needs added to become an index.
struct LeptonMedium {
  UrbanParameters urban;
  std::int32_t rows;
  std::int32_t inverse_rows;
  double shortest_range;  ///< Where the inverse table begins.
};

struct MediumTables {
  LeptonMedium leptons[2];  ///< By `Particle`.
  double electron_cut;
  double excitation_energy;
  Radiator radiator;
  std::int32_t photon_rows;
  std::uint32_t first_constituent;
  std::uint32_t constituent_count;
  /// By `Particle`: the elements' cumulative shares of bremsstrahlung or pair production, at each
  /// node of `ShareGrid`. The last element's is left out.
  std::uint32_t shares[3];
  bool vacuum;  ///< Then nothing else here is set.
};

struct PhysicsView {
  MediumTables const* media;
  StepRow const* step_rows;
  RateRow const* rate_rows;
  InverseRangeRow const* inverse_range_rows;
  PhotonRow const* photon_rows;
  ShellShare const* shells;
  std::uint32_t const* constituents;  ///< Indices of `elements` and `seltzer_berger`.
  float const* shares;
  Element const* elements;
  SeltzerBergerTable const* seltzer_berger;
  NormalTable const* normal;
};

/// The tables of one kind of lepton in one medium.
class LeptonTables {
 public:
  struct Start {
    double lambda;
    double stopping_power;
    double range;
    double bound;
  };

  HOST_DEVICE LeptonTables(PhysicsView const& physics, MediumTables const& medium, Particle lepton)
      : physics_(physics), medium_(medium.leptons[static_cast<int>(lepton)]) {}

  [[nodiscard]] HOST_DEVICE UrbanParameters const& urban() const { return medium_.urban; }

  [[nodiscard]] HOST_DEVICE Start at(double energy) const {
    StepRow const row = physics_.step_rows[index(energy)];
    double const f = LeptonGrid::fraction(energy);
    return {row.lambda(f), row.stopping_power(f),
            math::polynomial(f, row.range[0], row.range[1], row.range[2]), row.bound};
  }

  [[nodiscard]] HOST_DEVICE double lambda(double energy) const {
    Line const line = physics_.step_rows[index(energy)].lambda;
    return line(LeptonGrid::fraction(energy));
  }

  [[nodiscard]] HOST_DEVICE RateRow const& rates(double energy) const {
    return physics_.rate_rows[index(energy)];
  }

  /// The inverse of the range. It levels off at about 100 eV.
  [[nodiscard]] HOST_DEVICE double energy_at(double range) const {
    range = math::max(range, medium_.shortest_range);
    auto const [c] = physics_.inverse_range_rows[medium_.inverse_rows + LeptonGrid::cell(range)];
    return math::polynomial(LeptonGrid::fraction(range), c[0], c[1], c[2], c[3]);
  }

 private:
  [[nodiscard]] HOST_DEVICE int index(double energy) const {
    EXPECT(energy >= lowest_table_energy);
    return medium_.rows + LeptonGrid::cell(energy);
  }

  PhysicsView const& physics_;
  LeptonMedium const& medium_;
};

HOST_DEVICE PhotonRow const& photon_row(PhysicsView const& physics, MediumTables const& medium,
                                        double energy) {
  EXPECT(energy >= lowest_table_energy);
  PhotonRow const* row = physics.photon_rows + (medium.photon_rows + PhotonGrid::cell(energy));
  while (energy >= row->end) row += row->next;
  return *row;
}

/// The element that a lepton radiates at, or that a photon converts at.
HOST_DEVICE std::uint32_t pick_element(PhysicsView const& physics, MediumTables const& medium,
                                       Particle particle, double energy, double u) {
  std::uint32_t const last = medium.constituent_count - 1;
  auto const node =
      static_cast<std::uint32_t>(ShareGrid::cell(energy) - ShareGrid::octave(first_octave));
  float const* const low =
      physics.shares + (medium.shares[static_cast<int>(particle)] + node * last);
  double const f = ShareGrid::fraction(energy);
  std::uint32_t i = 0;
  while (i < last && u > math::lerp<double>(low[i], low[last + i], f)) ++i;
  return physics.constituents[medium.first_constituent + i];
}

}  // namespace shower
