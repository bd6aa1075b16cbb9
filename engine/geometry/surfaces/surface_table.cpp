#include "geometry/surfaces/surface_table.hpp"

#include <algorithm>

namespace shower::surfaces {
namespace {

/// Directions are the same within 2^-46, which allows for the rounding of a chain of rotations.
constexpr double per_angle = 0x1p46;

/// Keys that are the same differ in this by less than their size. Others seldom do.
template<std::size_t Size>
double projection(std::array<double, Size> const& key) {
  double sum = 0;
  for (double const number : key) sum = 0.7548776662 * (sum + number);
  return sum;
}

/// `key_of(-1)` describes the same surface the other way round, which may exchange its sides.
template<class Surface, class Index, class KeyOf>
Face share(Surface const& surface, Face::Kind kind, std::vector<Surface>& list, Index& index,
           KeyOf key_of, bool sides_exchange) {
  if (auto const same = index.find(key_of(1.0))) return {*same, kind, false, false};
  if (auto const turned = index.find(key_of(-1.0))) return {*turned, kind, sides_exchange, false};
  list.push_back(surface);
  return {index.add(key_of(1.0)), kind, false, false};
}

}  // namespace

template<std::size_t Size>
std::optional<std::uint32_t> NearIndex<Size>::find(Key const& key) const {
  double const middle = projection(key);
  auto const end = by_projection_.upper_bound(middle + Size);
  for (auto entry = by_projection_.lower_bound(middle - Size); entry != end; ++entry) {
    if (std::ranges::equal(key, keys_[entry->second],
                           [](double a, double b) { return math::abs(a - b) <= 1; })) {
      return entry->second;
    }
  }
  return std::nullopt;
}

template<std::size_t Size>
std::uint32_t NearIndex<Size>::add(Key const& key) {
  auto const index = static_cast<std::uint32_t>(keys_.size());
  keys_.push_back(key);
  by_projection_.emplace(projection(key), index);
  return index;
}

Face SurfaceTable::below(Flat const& flat) {
  auto const key_of = [&](double sign) {
    Vec3d const normal = sign * per_angle * flat.normal;
    return std::array{normal.x, normal.y, normal.z, sign * flat.offset / tolerance_};
  };
  return share(flat, Face::Kind::flat, flats_, flat_index_, key_of, true);
}

Face SurfaceTable::below(Round round) {
  // Any point of the axis would serve as the origin. All take the one nearest to the frame's.
  double const shift = dot(round.origin, round.axis);
  round.origin = along(round.origin, -shift, round.axis);
  round.offset += shift * round.axial;
  auto const key_of = [&](double sign) {
    Vec3d const origin = (1 / tolerance_) * round.origin;
    Vec3d const axis = sign * per_angle * round.axis;
    return std::array{origin.x,
                      origin.y,
                      origin.z,
                      axis.x,
                      axis.y,
                      axis.z,
                      per_angle * round.radial,
                      sign * per_angle * round.axial,
                      round.offset / tolerance_};
  };
  return share(round, Face::Kind::round, rounds_, round_index_, key_of, false);
}

Face SurfaceTable::below(General const& general) {
  auto const key_of = [&](double sign) {
    double const scale = sign / std::max(general.upward, general.downward);
    Vec3d const origin = (1 / tolerance_) * general.origin;
    Vec3d const x = scale * per_angle * general.matrix.x;
    Vec3d const y = scale * per_angle * general.matrix.y;
    Vec3d const linear = (scale / tolerance_) * general.linear;
    // The constant is a length squared.
    double const constant = scale * general.constant;
    double const length = math::copysign(math::sqrt(math::abs(constant)), constant);
    return std::array{origin.x,
                      origin.y,
                      origin.z,
                      x.x,
                      x.y,
                      x.z,
                      y.y,
                      y.z,
                      scale * per_angle * general.matrix.z.z,
                      linear.x,
                      linear.y,
                      linear.z,
                      length / tolerance_};
  };
  return share(general, Face::Kind::general, generals_, general_index_, key_of, true);
}

}  // namespace shower::surfaces
