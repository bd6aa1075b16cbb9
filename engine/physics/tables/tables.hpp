#pragma once

#include <cstdint>

#include "physics/action_table.hpp"
#include "physics/deviates.hpp"
#include "physics/scattering/elastic.hpp"
#include "physics/scattering/urban_parameters.hpp"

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
/// A lepton with less range than this may lose all of it in one step.
inline constexpr double final_range = 1 * units::mm;

/// What a charged step needs at its start, as functions of the fraction of the cell.
template<class Real>
struct alignas(8 * sizeof(Real)) BasicStepRow {
  BasicLine<Real> lambda;          ///< The transport mean free path.
  BasicLine<Real> stopping_power;  ///< Restricted, soft bremsstrahlung included.
  Real range[3];                   ///< A parabola.
  Real bound;  ///< On the summed cross section, while up to 20% of the energy is lost.
};
using StepRow = BasicStepRow<double>;

/// Cross sections per length of a lepton, each added to those before it.
template<class Real>
struct alignas(8 * sizeof(Real)) BasicRateRow {
  BasicLine<Real> bremsstrahlung;
  BasicLine<Real> ionisation;
  BasicLine<Real> annihilation;
  BasicLine<Real> thickness_factor;  ///< Of multiple scattering: no cross section.
};
using RateRow = BasicRateRow<double>;

/// Energy as a cubic in the fraction of a cell of range.
template<class Real>
struct alignas(4 * sizeof(Real)) BasicInverseRangeRow {
  Real energy[4];
};
using InverseRangeRow = BasicInverseRangeRow<double>;

/// Cross sections per length as functions of energy. A cell with an absorption edge or a threshold
/// in it is a chain of rows.
template<class Real>
struct alignas(8 * sizeof(Real)) BasicPhotonRow {
  BasicLine<Real> total;  ///< Pair production is what the others and the further ones leave of it.
  Real end;               ///< The energy from which `next` holds.
  std::int32_t next;
  std::uint32_t shells;     ///< The first `ShellShare`.
  BasicLine<Real> compton;  ///< Added to the next.
  BasicLine<Real> photoelectric;
};
using PhotonRow = BasicPhotonRow<double>;

/// Offsets are what a grid's cell number needs added to become an index.
template<class Real>
struct BasicLeptonMedium {
  BasicUrbanParameters<Real> urban;
  std::int32_t rows;
  std::int32_t inverse_rows;
  Real shortest_range;  ///< Where the inverse table begins.
};
using LeptonMedium = BasicLeptonMedium<double>;

template<class Real>
struct BasicMediumTables {
  BasicLeptonMedium<Real> leptons[2];  ///< By `Particle`.
  Real electron_cut;
  Real excitation_energy;
  BasicRadiator<Real> radiator;
  std::int32_t photon_rows;
  std::uint32_t first_constituent;
  std::uint32_t constituent_count;
  /// By `Particle`: the elements' cumulative shares of bremsstrahlung or pair production, at each
  /// node of `ShareGrid`. The last element's is left out.
  std::uint32_t shares[particle_count];
  bool vacuum;  ///< Then nothing else here is set.
};
using MediumTables = BasicMediumTables<double>;

/// The tables of a further process.
template<class Real>
struct BasicFurtherView {
  /// Beside each photon row or rate row: its cross section, added to those of the row's processes
  /// but pair production, and of the further ones before it. Null if it is off.
  BasicLine<Real> const* lines = nullptr;
  std::uint32_t const* shares = nullptr;  ///< By medium and `Particle`: where its shares begin.
  std::byte const* tables = nullptr;      ///< Beside `elements`: what its `tabulate` gave.
};

template<class Real>
struct BasicPhysicsView {
  BasicMediumTables<Real> const* media;
  BasicStepRow<Real> const* step_rows;
  BasicRateRow<Real> const* rate_rows;
  BasicInverseRangeRow<Real> const* inverse_range_rows;
  BasicPhotonRow<Real> const* photon_rows;
  ShellShare const* shells;
  std::uint32_t const* constituents;  ///< Indices of `elements` and `seltzer_berger`.
  float const* shares;
  BasicElement<Real> const* elements;
  BasicSeltzerBergerTable<Real> const* seltzer_berger;
  BasicNormalTable<Real> const* normal;
  BasicFurtherView<Real> further[further_count]{};
  PhysicsList list = PhysicsList::basic;
  // Only `precise` has these.
  BasicElasticRow<Real> const* elastic_rows = nullptr;  ///< Beside `step_rows`.
  BasicWarpRow<Real> const* warp_rows = nullptr;
  AtomsView atoms{};
  std::uint16_t const* absorbers = nullptr;         ///< Beside `shells`: each one's `AtomShell`.
  BoundElectrons const* bound_electrons = nullptr;  ///< By medium.

  [[nodiscard]] bool has(Action action) const {
    int const index = static_cast<int>(action) - first_further;
    return index < 0 || further[index].lines != nullptr;
  }
};
using PhysicsView = BasicPhysicsView<double>;

/// A `BasicStepRow` at one energy.
template<class Real>
struct LeptonStart {
  Real lambda;
  Real stopping_power;
  Real range;
  Real bound;
};

template<class Real>
HOST_DEVICE LeptonStart<Real> start_in(BasicStepRow<Real> const& row, Real energy) {
  Real const f = LeptonGrid::fraction(energy);
  return {row.lambda(f), row.stopping_power(f),
          math::polynomial(f, row.range[0], row.range[1], row.range[2]), row.bound};
}

template<class Real>
HOST_DEVICE Collisions<Real> collisions_in(BasicElasticRow<Real> const& row, Real energy,
                                           Real path) {
  Real const f = LeptonGrid::fraction(energy);
  return {path * row.strength(f), row.screening(f), row.end(f)};
}

/// The tables of one kind of lepton in one medium.
template<class Real>
class BasicLeptonTables {
 public:
  using Start = LeptonStart<Real>;

  HOST_DEVICE BasicLeptonTables(BasicPhysicsView<Real> const& physics,
                                BasicMediumTables<Real> const& medium, Particle lepton)
      : physics_(physics), medium_(medium.leptons[static_cast<int>(lepton)]) {}

  [[nodiscard]] HOST_DEVICE BasicUrbanParameters<Real> const& urban() const {
    return medium_.urban;
  }

  [[nodiscard]] HOST_DEVICE Start at(Real energy) const {
    auto const row = physics_.step_rows[index(energy)];
    return start_in(row, energy);
  }

  [[nodiscard]] HOST_DEVICE Real lambda(Real energy) const {
    auto const line = physics_.step_rows[index(energy)].lambda;
    return line(LeptonGrid::fraction(energy));
  }

  [[nodiscard]] HOST_DEVICE BasicRateRow<Real> const& rates(Real energy) const {
    return physics_.rate_rows[index(energy)];
  }

  /// The line that goes with `rates`, of a further process that is on.
  [[nodiscard]] HOST_DEVICE BasicLine<Real> further(int process, Real energy) const {
    return physics_.further[process].lines[index(energy)];
  }

  /// 1 - cos after the elastic collisions along a path. The rest is for `sample_deflection`.
  [[nodiscard]] HOST_DEVICE Real deflection(Real energy, Real path, Real u, Real v,
                                            Real turns) const {
    auto const row = physics_.elastic_rows[index(energy)];
    auto const warp_in = [&](Real cell) {
      return physics_.warp_rows[static_cast<int>(row.first_warp + cell)];
    };
    return sample_deflection(collisions_in(row, energy, path), warp_in, u, v, turns);
  }

  /// A cross section of `at`, as `rates` would give it.
  [[nodiscard]] HOST_DEVICE static Real as_tabulated(Real rate) { return rate; }

  /// The inverse of the range. It levels off at about 100 eV.
  [[nodiscard]] HOST_DEVICE Real energy_at(Real range) const {
    range = math::max(range, medium_.shortest_range);
    auto const [c] = physics_.inverse_range_rows[medium_.inverse_rows + LeptonGrid::cell(range)];
    return math::polynomial(LeptonGrid::fraction(range), c[0], c[1], c[2], c[3]);
  }

 private:
  [[nodiscard]] HOST_DEVICE int index(Real energy) const {
    EXPECT(energy >= Real(lowest_table_energy));
    return medium_.rows + LeptonGrid::cell(energy);
  }

  BasicPhysicsView<Real> const& physics_;
  BasicLeptonMedium<Real> const& medium_;
};
using LeptonTables = BasicLeptonTables<double>;

template<class Real = double>
HOST_DEVICE BasicPhotonRow<Real> const& photon_row(BasicPhysicsView<Real> const& physics,
                                                   BasicMediumTables<Real> const& medium,
                                                   Same<Real> energy) {
  EXPECT(energy >= Real(lowest_table_energy));
  BasicPhotonRow<Real> const* row =
      physics.photon_rows + (medium.photon_rows + PhotonGrid::cell(energy));
  while (energy >= row->end) row += row->next;
  return *row;
}

/// An element of a medium, by the shares that begin at `first`.
template<class Real = double>
HOST_DEVICE std::uint32_t pick_by_shares(BasicPhysicsView<Real> const& physics,
                                         BasicMediumTables<Real> const& medium, std::uint32_t first,
                                         Same<Real> energy, Same<Real> u) {
  std::uint32_t const last = medium.constituent_count - 1;
  auto const node =
      static_cast<std::uint32_t>(ShareGrid::cell(energy) - ShareGrid::octave(first_octave));
  float const* const low = physics.shares + (first + node * last);
  Real const f = ShareGrid::fraction(energy);
  std::uint32_t i = 0;
  while (i < last && u > math::lerp<Real>(low[i], low[last + i], f)) ++i;
  return physics.constituents[medium.first_constituent + i];
}

/// The element that a lepton radiates at, or that a photon converts at.
template<class Real = double>
HOST_DEVICE std::uint32_t pick_element(BasicPhysicsView<Real> const& physics,
                                       BasicMediumTables<Real> const& medium, Particle particle,
                                       Same<Real> energy, Same<Real> u) {
  return pick_by_shares(physics, medium, medium.shares[static_cast<int>(particle)], energy, u);
}

}  // namespace shower
