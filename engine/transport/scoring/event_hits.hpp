#pragma once

#include "transport/output_requests.hpp"
#include "transport/scoring/readout.hpp"
#include "transport/scoring/scorer.hpp"

/// What each event leaves in each sensitive touchable.
namespace shower {

/// By volume: the named ones or, with no names, those tagged. Throws `InputError` if there is none.
std::vector<bool> sensitive_volumes(model::Detector const& detector,
                                    std::vector<std::string> const& names);

/// By tally, or none if no light is asked for. Throws `InputError` for an unknown material.
std::vector<double> birks_constants(model::Detector const& detector, DepositRequest const& request);

template<class AnyStep, class Out>
HOST_DEVICE bool is_hit(AnyStep const& step, Out const& out) {
  return out.world.readout.sensitive[out.world.phantom.volume_of(step.tally)] != 0 &&
         to_quanta(step.loss) != 0;
}

template<class AnyStep, class Out>
HOST_DEVICE void add_hit(AnyStep const& step, Out& out, ChannelHit::Kind kind,
                         std::uint64_t amount) {
  std::uint64_t const channel =
      channel_of(out.world.geometry, out.world.readout, widened(step.track));
  out.sink.hit({ChannelHit::key_of(step.track.event, channel, kind), amount});
}

struct HitDeposits {
  static constexpr ScorerRow row{
      .columns = event_column, .family = deposit_scoring, .reads_path = false};

  template<class AnyStep, class Out>
  HOST_DEVICE static void score(AnyStep const& step, Out& out) {
    if (is_hit(step, out)) add_hit(step, out, ChannelHit::deposit, to_quanta(step.loss));
  }
};

/// A step's deposit has the time of its start.
struct HitTimes {
  static constexpr ScorerRow row{.columns = event_column | time_column, .family = hit_scoring};

  template<class AnyStep, class Out>
  HOST_DEVICE static void score(AnyStep const& step, Out& out) {
    if (!is_hit(step, out)) return;
    add_hit(step, out, ChannelHit::time, ChannelHit::time_amount(step.track.time - step.duration));
  }
};

/// What is seen of a loss over a length (Birks, 1951). `constant` is in cm/MeV.
HOST_DEVICE double quenched(double loss, double length, double constant) {
  return loss * length / math::fma(constant, loss, length);
}

/// A deposit with no length counts as an electron of that energy, as in Geant4.
struct HitLight {
  static constexpr ScorerRow row{.columns = event_column, .family = hit_scoring};

  template<class AnyStep, class Out>
  HOST_DEVICE static void score(AnyStep const& step, Out& out) {
    if (!is_hit(step, out)) return;
    double light = step.loss;
    if (double const constant = out.world.birks[step.tally]; constant > 0) {
      bool const ends = !step.moved || step.track.energy == 0;
      light = ends && out.world.physics.list == PhysicsList::precise
                  ? light_to_rest(step.loss, constant, out)
                  : quenched(light, step.length > 0 ? step.length : out.electron_range(step.loss),
                             constant);
    }
    add_hit(step, out, ChannelHit::visible, to_quanta(light));
  }

 private:
  /// A track's last step may be a millimetre, and would hide how dense its end is. So it is
  /// quenched in parts, down to the last step of Geant4's option 4.
  template<class Real, class Out>
  HOST_DEVICE static double light_to_rest(Real energy, double constant, Out const& out) {
    double light = 0;
    Real range = out.electron_range(energy);
    while (range > Real(10 * units::um) && energy > Real(units::keV)) {
      energy /= 2;
      Real const rest = out.electron_range(energy);
      light += quenched(energy, range - rest, constant);
      range = rest;
    }
    return light + quenched(energy, range, constant);
  }
};

}  // namespace shower
