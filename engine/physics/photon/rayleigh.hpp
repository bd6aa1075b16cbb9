#pragma once

#include "materials/atomic_data.hpp"
#include "physics/action_row.hpp"
#include "physics/quadrature.hpp"
#include "physics/tables/octave_grid.hpp"

namespace shower {

/// The integral of an atom's squared form factor over t = (k sin(theta / 2))^2, at the nodes of a
/// grid in t. Below the grid the form factor is constant, and above it negligible.
struct FormFactorTable {
  using Grid = OctaveGrid<3>;
  static constexpr double first_node = 0x1p-28;  ///< (61 eV)^2.
  static constexpr double last_node = 0x1p2;
  static constexpr int first_cell = Grid::octave(-28);
  static constexpr int node_count = Grid::octave(2) - first_cell + 1;

  float nodes[node_count + 1];  ///< 0, and then the grid's.
  float integrals[node_count + 1];
};

inline FormFactorTable make_form_factor_table(int z) {
  auto const density = [z](double t) { return math::square(form_factor(z, math::sqrt(t))); };
  FormFactorTable table{};
  double low = 0;
  double integral = 0;
  for (int i = 1; i <= FormFactorTable::node_count; ++i) {
    double const high = FormFactorTable::Grid::node(FormFactorTable::first_cell + i - 1);
    integral += integrate(density, low, high, 1);
    table.nodes[i] = static_cast<float>(high);
    table.integrals[i] = static_cast<float>(integral);
    low = high;
  }
  return table;
}

/// 1 - cos of a photon that the whole atom scatters. Draws t from the squared form factor by
/// inversion, then accepts with Thomson's (1 + cos^2) / 2.
template<class Real = double>
HOST_DEVICE Real sample_rayleigh(FormFactorTable const& table, Same<Real> energy, Rng& rng) {
  using Table = FormFactorTable;
  Real const backwards = energy * energy;  // Its t.
  Real const top = math::clamp(backwards, Real(Table::first_node), Real(0.99 * Table::last_node));
  float const* const below = table.integrals + (Table::Grid::cell(top) - Table::first_cell + 1);
  Real const whole = math::lerp<Real>(below[0], below[1], Table::Grid::fraction(top));
  while (true) {
    auto const [u, accept, unused1, unused2] = uniform4<Real>(rng);
    auto const share = static_cast<float>(u * whole);
    int const i = find_interval(table.integrals, share);
    // Far in the tail, two floats may be equal.
    Real const rise = math::max(table.integrals[i + 1] - table.integrals[i], 1e-30F);
    Real const t =
        math::lerp<Real>(table.nodes[i], table.nodes[i + 1], (share - table.integrals[i]) / rise);
    Real const w = math::min(2 * t / backwards, Real(2));
    if (2 * accept <= 1 + math::square(1 - w)) return w;
  }
}

struct Rayleigh {
  static constexpr ActionRow row{.name = "rayleigh",
                                 .geant4_name = "Rayl",
                                 .takes = only(Particle::photon),
                                 .yields = {.photons = 1},
                                 .option = "Rayleigh scattering"};

  static double cross_section(int z, Particle /*photon*/, double energy) {
    return rayleigh_cross_section(z, energy);
  }

  static FormFactorTable tabulate(int z) { return make_form_factor_table(z); }

  template<class At, class Real = typename At::Real>
  HOST_DEVICE static Action interact(At& at) {
    auto& track = at.track;
    auto const [pick, azimuth, u, unused] = uniform4<Real>(at.rng);
    FormFactorTable const& table = at.table_of(at.pick_element(pick));
    auto const angle = polar_angle<Real>(sample_rayleigh<Real>(table, track.energy, at.rng));
    track.direction = turned(track.direction, at.across(azimuth), angle);
    return at.flies_on(u);
  }
};

}  // namespace shower
