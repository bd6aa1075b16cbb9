#pragma once

#include "materials/atomic_data.hpp"
#include "physics/deviates.hpp"
#include "physics/kinematics.hpp"
#include "physics/tables/line.hpp"

/// The deflection by any number of elastic collisions, from none to very many.
///
/// The hardest collision is drawn exactly, from the screened cross section with Mott's ratio. All
/// the others are softer than that one, so their sum is nearly normal, and is drawn with its exact
/// mean. The whole follows the distribution of Goudsmit and Saunderson (1940), with no table of it.
/// Angles are w = 1 - cos.
namespace shower {

/// The collisions of a lepton, as functions of the fraction of a cell of energy. Without Mott's
/// ratio there are `strength` / (w + `screening`)^2 of them for each cm and unit of w.
template<class Real>
struct alignas(8 * sizeof(Real)) BasicElasticRow {
  BasicLine<Real> strength;
  BasicLine<Real> screening;
  BasicLine<Real> end;  ///< 1 / (w + screening) at the widest w that the nucleus's size allows.
  Real first_warp;      ///< The index of its `BasicWarpRow`s.
};
using ElasticRow = BasicElasticRow<double>;

/// Mott's ratio as a map of Rutherford's angles, in one of `ElasticData`'s cells of sin(theta / 2).
/// Both are functions of that sine.
template<class Real>
struct alignas(4 * sizeof(Real)) BasicWarpRow {
  BasicLine<Real> factor;  ///< On w.
  BasicLine<Real> gain;  ///< Of the sum of w over all softer collisions, for each unit of strength.
};
using WarpRow = BasicWarpRow<double>;

/// The collisions along one path.
template<class Real>
struct Collisions {
  Real strength;
  Real screening;
  Real end;
};

/// The w of two deflections in turn, at an azimuth to each other.
template<class Real>
HOST_DEVICE Real compose(Real a, Real b, Real turns) {
  return math::fma(math::root(a * (2 - a) * b * (2 - b)), math::sincos_azimuth(turns).cos,
                   math::fma(-a, b, a + b));
}

/// `warp_in(cell)` gives a `BasicWarpRow`, for a cell's number with any fraction.
template<class Real, class Warp>
HOST_DEVICE Real sample_deflection(Collisions<Real> const& collisions, Warp const& warp_in,
                                   Real u_hardest, Real u_rest, Real turns) {
  constexpr auto tiny = Real(1e-30);
  auto const [strength, screening, end] = collisions;
  // The number of collisions to be expected above the hardest is exponential.
  Real const inverse =
      math::divide(exponential_deviate<Real>(u_hardest), math::max(strength, tiny)) + end;
  Real const w = math::clamp(math::divide(1, inverse) - screening, Real(0), Real(2));
  Real const sine = math::root(w / 2);
  constexpr auto cells = Real(ElasticData::cell_count);
  BasicWarpRow<Real> const warp = warp_in(math::min(cells * sine, cells - Real(0.5)));
  Real const factor = warp.factor(sine);

  // The sums of w and of its square over the rest.
  Real const share = math::min(screening * inverse, Real(1));
  Real const logarithm = math::log(share);
  Real const first = strength * math::max(share - 1 - logarithm + warp.gain(sine), Real(0));
  Real const second = strength * factor * math::fma(screening, 1 - share + 2 * logarithm, w);
  Real const mean = -math::expm1(-first);
  // A normal angle has an exponential w. This is bent to give the mean square too.
  Real const per_mean = math::divide(1, math::max(mean, tiny));
  Real const kept = 1 - mean;
  Real const bend =
      math::clamp(second * per_mean * per_mean * (kept * kept * kept / 4), Real(0), Real(0.2)) -
      mean * Real(1.0 / 6);
  Real const e = exponential_deviate<Real>(u_rest);
  Real const rest = math::clamp(mean * e * math::fma(bend, e - 2, Real(1)), Real(0), Real(2));
  return compose(math::min(w * factor, Real(2)), rest, turns);
}

}  // namespace shower
