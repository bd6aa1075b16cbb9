#pragma once

#include "core/index.hpp"
#include "physics/atom/relaxation.hpp"
#include "physics/photon/compton.hpp"
#include "physics/tables/octave_grid.hpp"

/// Compton scattering off bound, moving electrons. The angle follows Klein and Nishina times the
/// incoherent scattering function. The energy is that of the impulse approximation (Ribberfors,
/// 1975), with the one-parameter profiles of Brusa et al. (1996).
namespace shower {

/// The electrons of a medium.
struct BoundElectrons {
  using Grid = OctaveGrid<2>;
  static constexpr double first_node = 0x1p-32;
  static constexpr double last_node = 0x1p2;
  static constexpr int first_cell = Grid::octave(-32);
  static constexpr int node_count = Grid::octave(2) - first_cell + 1;

  /// The scattering function for each electron, at the nodes of a grid in (k sin(theta / 2))^2.
  float freedom[node_count];
  std::uint32_t first_choice;  ///< Of their subshells.
  int choice_count;

  template<class Real>
  [[nodiscard]] HOST_DEVICE Real freedom_at(Real t) const {
    t = math::clamp(t, Real(first_node), Real(0.99 * last_node));
    float const* const below = freedom + (Grid::cell(t) - first_cell);
    return math::lerp<Real>(below[0], below[1], Grid::fraction(t));
  }
};

/// The part of its energy that a photon keeps. `line` is that for an electron at rest, and `p` the
/// electron's momentum along the transfer, in m c. The side to which that points is picked with
/// the flux that it meets.
template<class Real>
HOST_DEVICE Real doppler_shifted(Real line, Real w, Real p, Real pick) {
  Real const transfer2 = math::fma(2 * line, w, math::square(1 - line));
  Real const t = p * p;
  Real const root = math::sqrt(math::max(transfer2 - t * line * line * w * (2 - w), Real(0)));
  Real const lean = (transfer2 + line * (line - 1 + w)) * math::min(p, Real(0.2));
  Real const shift = (2 * pick - 1) * math::sqrt(transfer2) < lean ? p * root : -p * root;
  return line * (1 - t * line * (1 - w) + shift) / (1 - t * line * line);
}

template<class Real>
struct BoundScattering {
  Emission<Real> photon;
  std::uint32_t vacancy;
};

/// The vacancy is `no_index` if no electron was found that the photon could free.
template<class Real = double>
HOST_DEVICE BoundScattering<Real> sample_bound_compton(BoundElectrons const& electrons,
                                                       AtomsView const& atoms, Same<Real> energy,
                                                       Rng& rng) {
  constexpr int most_tries = 12;
  Real const backwards = energy * energy;
  Real const scale = 1 / electrons.freedom_at(backwards);
  Emission<Real> const line = sample_compton<Real>(
      energy, rng, [&](Real w) { return scale * electrons.freedom_at(backwards * w / 2); });
  Real const kept = line.energy / energy;
  for (int i = 0; i < most_tries; ++i) {
    auto const [pick, u, side, unused] = uniform4<Real>(rng);
    std::uint32_t const vacancy =
        choose(atoms.choices + electrons.first_choice, electrons.choice_count, pick);
    AtomShell const shell = atoms.shells[vacancy];
    Real const p = shell.momentum * (math::sqrt(1 - 2 * math::log(u)) - 1);
    Real const shifted = energy * doppler_shifted(kept, line.one_minus_cos, p, side);
    if (p < Real(0.99) && shifted > 0 && shifted + shell.binding_energy < energy) {
      return {{shifted, line.one_minus_cos}, vacancy};
    }
  }
  return {line, no_index};
}

struct BoundCompton {
  using Replaces = Compton;
  static constexpr Yields yields{1 + relaxation_yields.charged, 1 + relaxation_yields.photons};

  template<class At, class Real = typename At::Real>
  HOST_DEVICE static Action interact(At& at) {
    auto& track = at.track;
    AtomsView const& atoms = at.physics().atoms;
    auto const [photon, vacancy] = sample_bound_compton<Real>(
        at.physics().bound_electrons[at.medium_index()], atoms, track.energy, at.rng);
    Real binding = 0;
    // A valence electron keeps its few eV, which saves a deposit.
    if (vacancy != no_index && atoms.shells[vacancy].binding_energy > Real(compton_cut)) {
      binding = atoms.shells[vacancy].binding_energy;
      relax(at, vacancy, binding);
    }
    return end_compton(at, photon, binding);
  }
};

}  // namespace shower
