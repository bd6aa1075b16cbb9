#include "transport/source/gun.hpp"

#include "core/error.hpp"

namespace shower {
namespace {

constexpr double degrees_per_turn = 360;

/// Scaled first, so that its square can neither overflow nor vanish.
Vec3d unit_direction(Vec3d d) {
  double const size = max_component(abs(d));
  return unit(Vec3d{d.x / size, d.y / size, d.z / size});
}

std::vector<SpectrumBin> make_bins(Spectrum const& spectrum) {
  std::vector<SpectrumBin> bins;
  double total = 0;
  for (std::size_t i = 0; i + (spectrum.interpolated ? 1 : 0) < spectrum.rows.size(); ++i) {
    auto const [energy, weight, width] = spectrum.rows[i];
    auto const [end, end_weight, unused] = spectrum.rows[spectrum.interpolated ? i + 1 : i];
    double const share = spectrum.interpolated ? (weight + end_weight) * (end - energy) : weight;
    if (share == 0) continue;
    bins.push_back({total += share, energy, end - energy + width, weight / (weight + end_weight)});
  }
  for (SpectrumBin& bin : bins) bin.cumulative /= total;
  return bins;
}

ConeView make_cone(Beam const& beam, Vec3d axis) {
  BeamCone const& cone = *beam.cone;
  auto const is_usable = [&](Vec3d up) { return norm(cross(unit_direction(up), axis)) > 1e-6; };
  if (cone.up && !is_usable(*cone.up)) {
    throw InputError("primaries.cone.up: it must not lie along the beam's direction");
  }
  Vec3d up{0, 1, 0};
  if (is_usable({0, 0, 1})) up = {0, 0, 1};
  if (beam.rotation && is_usable(beam.rotation->axis)) up = beam.rotation->axis;
  Vec3d const across = unit(cross(unit_direction(cone.up.value_or(up)), axis));
  double const turns = cone.half_angle / degrees_per_turn;
  return {cone.half_angle_up ? ConeView::Kind::rectangular : ConeView::Kind::round,
          across,
          cross(axis, across),
          2 * math::square(math::sincos_turns(turns / 2).sin),
          turns,
          math::sincos_turns(cone.half_angle_up.value_or(0) / degrees_per_turn)};
}

}  // namespace

Gun::Gun(Beam const& beam)
    : position_(beam.position),
      direction_(unit_direction(beam.direction.value_or(Vec3d{0, 0, 1}))) {
  if (beam.spectrum) bins_ = make_bins(*beam.spectrum);
  if (beam.cone) cone_ = make_cone(beam, direction_);
  if (auto const& rotation = beam.rotation) {
    rotation_ = {unit_direction(rotation->axis), rotation->centre, rotation->arc / degrees_per_turn,
                 static_cast<double>(rotation->views.value_or(0))};
  }
}

std::vector<Vec3d> Gun::places() const {
  if (rotation_.turns == 0) return {position_};
  constexpr int count = 1000;
  std::vector<Vec3d> places;
  for (int i = 0; i < count; ++i) {
    Primary primary{position_, direction_, 0, Particle::photon, 0};
    rotation_.apply((i + 0.5) / count, primary);
    places.push_back(primary.position);
  }
  return places;
}

}  // namespace shower
