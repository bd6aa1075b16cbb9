#pragma once

#include "transport/actions/charged_step.hpp"

/// The step of the list `precise`. docs/reference/physics.md gives the reasons for its rules.
///
/// A path is cut into *segments*, which also end at each candidate for an interaction. The whole
/// deflection of a segment is made at one random point of it, the *hinge* (Fernandez-Varea et al.,
/// 1993). A step flies from one hinge to the next, so it meets a boundary as it stands.
///
/// Of a track's `limits`, `cap` is the longest segment in this volume or, if negative, tells that
/// the volume is *thin*. `least` is the path that the last hinge has paid for in advance, and is
/// negative once the track is *diffuse*.
namespace shower {

namespace hinges {
// A segment's greatest share of the transport mean free path, of the range, and of a layer.
inline constexpr double depth = 0.1;
inline constexpr double range = 0.15;
inline constexpr double layer = 1.0 / 3;
/// Within this share of the safety only diffusion counts, and the first may be as much as `deep`.
inline constexpr double inner = 0.25;
inline constexpr double deep = 1;
/// The least cosine of incidence that counts, which bounds the segments along a chord.
inline constexpr double grazing = 0.03;
/// A volume is thin if its chord, in transport mean free paths, is under this times that cosine
/// squared.
inline constexpr double thin = 0.01;
/// A path of up to this many is straight enough to be deflected at its end, and displaced.
inline constexpr double straight = 0.02;
/// A hinge for more than this many makes a track diffuse.
inline constexpr double diffuse = 0.03;
/// A thin volume takes two steps if the displacement in it would be more than this.
inline constexpr double least_shift = 2 * units::um;
}  // namespace hinges

/// The next boundary along a straight line.
template<class Real>
struct Sight {
  Real distance;   ///< The limit, if there is none within that.
  Real incidence;  ///< The cosine.
};

/// A pack looks only for the lanes that want it.
template<class Real, class Where>
HOST_DEVICE Sight<Real> sight_in(BasicWorld<Real> const& world, Where const& site,
                                 BasicTrack<Real> const& track, Real limit, bool /*wanted*/) {
  Ray const ray = exact_ray(world.geometry, track.position, track.direction);
  Boundary const boundary = next_boundary(world.geometry, site.volume, ray, limit);
  if (!(boundary.distance < limit)) return {limit, 1};
  return {static_cast<Real>(boundary.distance),
          static_cast<Real>(math::abs(dot(boundary.normal, ray.direction)))};
}

template<class Real, class Where>
class HingedStep : public ChargedStep<Real, Where> {
  using Base = ChargedStep<Real, Where>;
  using Base::world_, Base::site_, Base::tables_, Base::start_, Base::stream_, Base::limits_,
      Base::path_, Base::candidate_, Base::clearance_, Base::advance_;

 public:
  using Mask = MaskFor<Real>;
  using Point = Vec3<DoubleFor<Real>>;
  using Base::Base;

  /// Plans the step. The track is not changed.
  HOST_DEVICE HingedStep(BasicWorld<Real> const& world, Where const& site,
                         BasicTrack<Real> const& track, bool navigates)
      : Base(world, site, track) {
    Real const range = start_.range;
    if (!world.msc) start_.lambda = far;
    per_lambda_ = math::divide(1, start_.lambda);
    clearance_ = clearance_in(world, site, track.position, Real(1.101) * range, true);
    bits_ = RngFor<Real>(world.seed, track.group, stream_).next();

    // With lambda in proportion to the range, a track ends `share` of that ahead, give or take.
    Mask last = range <= world.last_range && track.paths >= range * start_.bound;
    Real share = 1;
    Real spread = 0;
    if (any(last)) {
      share = math::divide(1, math::fma(range, per_lambda_, Real(1)));
      spread = share * math::root(range * per_lambda_);
      last = last && clearance_ > range * math::min(math::fma(Real(1.5), spread, share), Real(1.1));
    }
    if (!all(last)) plan_flight(track, !last, navigates);
    path_ = select(last, range, path_);
    advance_ = select(last, share * range, advance_);
    owed_ = select(last, Real(0), owed_);
    // Only a positron leaves anything where it ends.
    lever_ =
        select(last, select(track.particle == Particle::positron, spread * range, Real(0)), lever_);
  }

  /// Then there is no plan.
  [[nodiscard]] HOST_DEVICE bool needs_navigator() const { return is_blind_; }

  /// A pack's lane that has looked ahead is navigated, as a lone track would be. A free move would
  /// round differently.
  [[nodiscard]] HOST_DEVICE Mask is_clear(Real end_clearance, Real sagitta) const {
    if constexpr (Wide<Real>) return !has_looked_ && Base::is_clear(end_clearance, sagitta);
    return Base::is_clear(end_clearance, sagitta);
  }

  /// The safety at the end of a move, or as much of it as matters.
  [[nodiscard]] HOST_DEVICE Real end_clearance(Point end, Mask wanted) const {
    return this->clearance_after(end, Real(0.1) * lever_, wanted);
  }

  /// Whether `slow_down` reads that.
  [[nodiscard]] HOST_DEVICE Mask shifts() const { return lever_ > 0; }

  /// Tells that the move ended early, and so before its hinge.
  HOST_DEVICE void cut_short(Real advance, Mask where) {
    Real const stretch = select(thin_, math::fma(advance, per_lambda_ / 2, Real(1)), Real(1));
    path_ = select(where, math::min(advance * stretch, path_), path_);
    advance_ = select(where, advance, advance_);
    owed_ = select(where, select(thin_, path_, Real(0)), owed_);
    lever_ = select(where, owed_, lever_);
    candidate_ = candidate_ && !where;
    limits_.least = select(where, marked(paid_ - advance, limits_.least < 0), limits_.least);
  }

  /// Scatters the track and takes its loss, which it returns. `end_clearance` is 0 on a boundary.
  HOST_DEVICE Real slow_down(BasicTrack<Real>& track, Real end_clearance) const {
    Mask const turns = owed_ > Real(1e-4) * path_;
    Real w = 0;
    Real const loss = this->lose_energy(track, [&](Mask /*goes_on*/, Real /*linear_loss*/,
                                                   Real slowed) {
      if (!world_.msc || !any(turns)) return;
      // Hinges alone would let a track diffuse too far, by a sixth of their squared depth.
      Real const path =
          owed_ * math::fma(math::square(owed_ * per_lambda_), Real(1.0 / 6), Real(1));
      w = tables_.deflection(select(lever_ > 0, (track.energy + slowed) / 2, slowed), path,
                             to_uniform<Real>(bits_[1]), to_uniform<Real>(bits_[2]), low_half(2));
    });
    if (!world_.msc || !any(turns || shifts())) return loss;
    auto const angle = polar_angle<Real>(w);
    BasicFrame<Real> const frame(track.direction);
    Vec3<Real> const across = frame.across(to_uniform<Real>(bits_[3]));
    if (any(shifts())) {
      // Half of the deflection's lever, and a twelfth in variance that is apart from it (Eyges,
      // 1948).
      Real const length =
          math::min(lever_ * select(turns, angle.sin / 2, Real(0.866)), Real(0.63) * end_clearance);
      Point const way =
          vec3_cast<DoubleFor<Real>>(along(across, Real(0.577), frame.across(low_half(3))));
      track.position = select(length > 0 && (turns || path_ >= start_.range),
                              along<DoubleFor<Real>>(track.position, length, way), track.position);
    }
    track.direction = select(turns, turned(track.direction, across, angle), track.direction);
    return loss;
  }

 private:
  static constexpr auto far = 1e30F;

  /// Each word gives a second, coarse number.
  [[nodiscard]] HOST_DEVICE Real low_half(int word) const {
    return to_uniform<Real>((bits_[word] << 20) | 0x80000);
  }

  HOST_DEVICE static FloatFor<Real> marked(Real paid, Mask diffuse) {
    Real const size = math::clamp(paid, Real(1e-30), Real(far));
    return math::to_float(select(diffuse, -size, size));
  }

  /// The cap for a track that is new to its volume. Across a plane layer it is the same in every
  /// direction, as Fano's theorem needs.
  [[nodiscard]] HOST_DEVICE Real cap_for(Sight<Real> const& sight) const {
    Real const depth = sight.distance * per_lambda_;
    Real const layer = sight.distance * math::max(sight.incidence, Real(hinges::grazing));
    Mask const bends =
        sight.distance * depth * sight.distance > Real(math::square(hinges::least_shift));
    return select(depth < Real(hinges::thin) * math::square(sight.incidence),
                  select(bends, Real(-0.8) * sight.distance, Real(-far)),
                  math::max(Real(hinges::layer) * layer, Real(1e-5) * start_.range));
  }

  HOST_DEVICE void plan_flight(BasicTrack<Real> const& track, Mask wanted, bool navigates) {
    Real const by_range = Real(hinges::range) * start_.range;
    Real segment = math::min(Real(hinges::depth) * start_.lambda, by_range);
    Real cap = limits_.cap;
    Mask const enters = wanted && cap == 0;
    cap = select(enters, Real(far), cap);
    if (Mask const looks = enters && Real(hinges::layer) * clearance_ < segment; any(looks)) {
      is_blind_ = !navigates;
      if (is_blind_) return;
      has_looked_ = looks;
      Real const limit =
          math::min(segment * Real(1 / (hinges::layer * hinges::grazing)), Real(far));
      cap = select(looks, cap_for(sight_in(world_, site_, track, limit, looks)), cap);
    }
    thin_ = wanted && cap < 0;
    cap = select(thin_, cap, math::max(cap, Real(hinges::layer) * clearance_));
    Real const inner = math::min<Real>(Real(hinges::inner) * clearance_, world_.inner_segment);
    segment = math::max(segment,
                        math::min(math::min(Real(hinges::deep) * start_.lambda, by_range), inner));
    segment = math::min(segment, math::abs(cap));

    Real const to_candidate = math::divide(track.paths, math::max(start_.bound, Real(1 / far)));
    Mask const diffuse = limits_.least < 0;
    Real paid =
        select(enters || thin_, Real(0), math::min<Real>(math::abs(limits_.least), by_range));
    Real place = to_uniform<Real>(bits_[0]);
    // A diffuse track enters in the middle of a segment, as it would be found anywhere else.
    if (Mask const resumes = enters && diffuse && !thin_; any(resumes)) {
      Real const candidates = math::max(segment * start_.bound, Real(1e-6));
      Real const age = -segment * math::log1p(low_half(1) * math::expm1(-candidates)) / candidates;
      Real const whole = math::min(segment, age + to_candidate);
      Mask const is_ahead = low_half(0) * whole > age;
      paid = select(resumes, select(is_ahead, -age, whole - age), paid);
      place = select(resumes && is_ahead, low_half(0), place);
    }
    paid_ = select(wanted, paid, paid_);

    Real const straight = Real(hinges::straight) * start_.lambda;
    Real const rest = to_candidate - paid;
    Real const next = math::min(select(thin_, math::min(segment, straight), segment), rest);
    Mask const is_level =
        thin_ || (next == rest && rest < straight && to_candidate < Real(0.9) * clearance_);
    Mask const has_hinge = !is_level && rest > Real(0.2) * math::max(paid, Real(0));
    candidate_ = wanted && !has_hinge && (!thin_ || next == rest);
    path_ = select(candidate_, to_candidate, math::fma(select(thin_, Real(1), place), next, paid));
    owed_ = math::max(next, Real(0));
    lever_ = select(is_level, owed_, Real(0));
    advance_ = math::fma(-lever_ * per_lambda_, lever_ / 2, path_);

    // In a thin volume the cap counts down, and then lapses. A track that has lost too much looks
    // again.
    Real const left = select(cap + next < 0, cap + next, Real(-far));
    cap = math::min(select(thin_, select(next == straight, Real(0), left), cap), Real(far));
    Mask const spreads = diffuse || owed_ * per_lambda_ > Real(hinges::diffuse);
    limits_ = {select(wanted, math::to_float(cap), limits_.cap),
               select(wanted, marked(paid + owed_ - path_, spreads), limits_.least)};
  }

  Real per_lambda_ = 0;
  Real paid_ = 0;   ///< At the start.
  Real owed_ = 0;   ///< The path whose deflection is made at the end.
  Real lever_ = 0;  ///< The part of that which also displaces the track.
  Mask thin_ = false;
  Mask has_looked_ = false;
  bool is_blind_ = false;
  typename RngFor<Real>::Block bits_{};
};

}  // namespace shower
