#pragma once

#include "physics/scattering/urban_deflection.hpp"
#include "transport/actions/charged_step.hpp"

/// The step of the list `basic`, as Geant4 takes it with Urban's model: it moves by the mean
/// advance, and is then deflected and displaced.
namespace shower {

/// The most that energy loss allows a step.
template<class Real = double>
HOST_DEVICE Real loss_limit(Same<Real> range) {
  auto const last = range <= Real(final_range);
  if (!usually(!last)) return range;
  Real const tail = Real(0.8 * final_range) * (2 - math::divide(Real(final_range), range));
  return select(last, range, math::fma(Real(0.2), range, tail));
}

template<class Real, class Where>
class UrbanStep : public ChargedStep<Real, Where> {
  using Base = ChargedStep<Real, Where>;
  using Base::world_, Base::site_, Base::tables_, Base::start_, Base::stream_, Base::limits_,
      Base::path_, Base::candidate_, Base::clearance_, Base::advance_;

 public:
  using Mask = MaskFor<Real>;
  using Point = Vec3<DoubleFor<Real>>;
  using Base::Base;

  /// Plans the step. The track is not changed.
  HOST_DEVICE UrbanStep(BasicWorld<Real> const& world, Where const& site,
                        BasicTrack<Real> const& track, bool /*navigates*/)
      : Base(world, site, track) {
    path_ = loss_limit<Real>(start_.range);
    candidate_ = track.paths < path_ * start_.bound;
    if (usually(candidate_))
      path_ = select(candidate_, math::divide(track.paths, start_.bound), path_);
    clearance_ = clearance_in(world, site, track.position,
                              Real(1.001) * (world.msc ? start_.range : path_), true);
    advance_ = path_;
    if (world.msc) plan_scattering(track);
  }

  HOST_DEVICE static bool needs_navigator() { return false; }

  /// The safety at the end of a move, or as much of it as matters.
  [[nodiscard]] HOST_DEVICE Real end_clearance(Point end, Mask wanted) const {
    return this->clearance_after(end, select(displaced_, Real(0.75) * path_, Real(0)), wanted);
  }

  /// Whether `slow_down` reads that.
  HOST_DEVICE static Mask shifts() { return true; }

  /// Tells that the move ended early.
  HOST_DEVICE void cut_short(Real advance, Mask where = true) {
    Real const path = world_.msc
                          ? BasicPathConversion<Real>(start_.lambda, slope_).path(advance, path_)
                          : advance;
    path_ = select(where, path, path_);
    advance_ = select(where, advance, advance_);
    candidate_ = candidate_ && !where;
  }

  /// Scatters the track and takes its loss, which it returns. `end_clearance` is 0 on a boundary.
  HOST_DEVICE Real slow_down(BasicTrack<Real>& track, Real end_clearance) const {
    return this->lose_energy(track, [&](Mask goes_on, Real linear_loss, Real slowed) {
      Mask const scatters = goes_on && path_ > Real(shortest_scattering_path);
      if (world_.msc && usually(scatters)) {
        Real const energy = select(
            path_ > Real(0.05) * start_.range, slowed,
            select(path_ > Real(0.01) * start_.range, track.energy - linear_loss, track.energy));
        scatter(track, energy, end_clearance, scatters);
      }
    });
  }

 private:
  HOST_DEVICE void plan_scattering(BasicTrack<Real> const& track) {
    Real const range = start_.range;
    RngFor<Real> rng(world_.seed, track.group, stream_);
    bits_ = rng.next();
    displaced_ = !deep_inside(tables_.urban(), path_, range, clearance_);
    if (usually(displaced_)) {
      Mask const unset = displaced_ && limits_.cap == 0;
      if (any(unset)) {
        auto const made =
            make_scattering_limits(tables_.urban(), track.energy, range, start_.lambda);
        limits_ = {select(unset, made.cap, limits_.cap), select(unset, made.least, limits_.least)};
      }
      Real const limited = limit_path(*world_.physics.normal, limits_, path_, range, clearance_,
                                      to_uniform<Real>(bits_[0]));
      candidate_ = candidate_ && (!displaced_ || limited == path_);
      path_ = select(displaced_, limited, path_);
    }
    Mask const slows = path_ >= Real(0.05) * range;
    if (usually(slows)) {
      Real fall = 1;  // Of lambda, as a fraction, over `span`.
      Real span = range;
      Mask const fast = slows && track.energy >= electron_mass<Real> && path_ != range;
      if (usually(fast)) {
        Real const left = math::max(range - path_, Real(0.01) * range);
        Real const energy = select(fast, tables_.energy_at(left), track.energy);
        fall = select(fast, start_.lambda - tables_.lambda(energy), fall);
        span = select(fast, start_.lambda * path_, span);
        // In a thin gas that product overflows a float.
        if constexpr (Single<Real>) {
          fall = select(fast, fall / start_.lambda, fall);
          span = select(fast, path_, span);
        }
      }
      slope_ = math::divide(fall, span);
      slope_ = select(!slows || math::abs(slope_ * path_) < Real(1e-6), Real(0), slope_);
    }
    advance_ = BasicPathConversion<Real>(start_.lambda, slope_).advance(path_);
  }

  HOST_DEVICE void scatter(BasicTrack<Real>& track, Real end_energy, Real end_clearance,
                           Mask where) const {
    Real thickness = 1;
    Mask const positron = track.particle == Particle::positron;
    if (usually(positron)) {
      Real const middle = math::root(track.energy * end_energy);
      thickness =
          select(positron, tables_.rates(middle).thickness_factor(LeptonGrid::fraction(middle)),
                 thickness);
    }
    BasicScatteringStep<Real> const step{
        path_,         track.energy, end_energy, start_.lambda, tables_.lambda(end_energy),
        limits_.least, thickness};
    auto const law = pick_law(tables_.urban(), step, to_uniform<Real>(bits_[1]));
    auto const angle = polar_angle<Real>(law.sample(to_uniform<Real>(bits_[2])));
    // The two azimuths take 16 bits each.
    Real const azimuth = to_uniform<Real>(bits_[3]);
    BasicFrame<Real> const frame(track.direction);
    track.direction =
        select(where, turned(track.direction, frame.across(azimuth), angle), track.direction);
    Real const length =
        math::min(displacement_length(path_, advance_, start_.lambda), Real(0.99) * end_clearance);
    Mask const shifts = where && displaced_ && length > Real(shortest_displacement);
    if (usually(shifts)) {
      Real const offset = displacement_azimuth<Real>(to_uniform<Real>((bits_[3] << 16) | 0x8000));
      Point const way = vec3_cast<DoubleFor<Real>>(frame.across(azimuth + offset));
      track.position =
          select(shifts, along<DoubleFor<Real>>(track.position, length, way), track.position);
    }
  }

  Mask displaced_ = false;
  Real slope_ = 0;
  typename RngFor<Real>::Block bits_{};
};

}  // namespace shower
