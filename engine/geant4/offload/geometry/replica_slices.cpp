#include "geant4/offload/geometry/replica_slices.hpp"

#include "geant4/offload/geometry/primitive_shapes.hpp"

namespace shower::g4 {
namespace {

/// The part of a coordinate that a copy has in its mother's frame, in cm or radians.
struct Band {
  EAxis axis = kUndefined;
  double low = 0;
  double width = 0;

  [[nodiscard]] double high() const { return low + width; }
  [[nodiscard]] bool lies_within(double start, double end) const {
    double const rounding = 1e-12 * (math::abs(start) + math::abs(end));
    return low >= start - rounding && high() <= end + rounding;
  }
  /// A copy's frame is turned to its middle.
  [[nodiscard]] std::optional<model::Wedge> wedge() const { return wedge_of(-width / 2, width); }
};

Band band_of(G4VPhysicalVolume const& replica, int copy) {
  EAxis axis = kUndefined;
  int count = 0;
  double width = 0;
  double offset = 0;
  bool consuming = false;
  replica.GetReplicationData(axis, count, width, offset, consuming);
  if (axis == kPhi) return {axis, offset + copy * width, width};
  double const start = axis == kRho ? offset : -count * width / 2;
  return {axis, (start + copy * width) / CLHEP::cm, width / CLHEP::cm};
}

/// All that lies in the band, as far as `reach`.
model::Shape region_of(Band const& band, double reach) {
  if (band.axis == kPhi) return model::Cone{reach, 0, reach, 0, reach, band.wedge()};
  if (band.axis == kRho) {
    return model::Cone{reach, band.low, band.high(), band.low, band.high(), std::nullopt};
  }
  auto const half = [&](EAxis axis) { return axis == band.axis ? band.width / 2 : reach; };
  return model::Box{{half(kXAxis), half(kYAxis), half(kZAxis)}};
}

/// How far past the start of a wedge the band begins, if it lies within it.
std::optional<double> start_within(Band band, model::Wedge const& wedge) {
  double const turns = (band.low - wedge.start) / (2 * pi<>);
  band.low = 2 * pi<> * (turns - std::floor(turns + 1e-12));
  bool const fits = wedge.width >= 2 * pi<> || band.lies_within(0, wedge.width);
  return fits ? std::optional(band.low) : std::nullopt;
}

// Where a slice is a solid of its mother's kind, that is much faster than an intersection.

std::optional<model::Shape> sector_of(auto solid, Band const& band) {
  if (band.axis != kPhi || (solid.wedge && !start_within(band, *solid.wedge))) return std::nullopt;
  solid.wedge = band.wedge();
  return solid;
}

template<class Solid>
std::optional<model::Shape> simple_slice(Solid const& mother, Band const& band) {
  if constexpr (std::same_as<Solid, model::Polycone> || std::same_as<Solid, model::Sphere>) {
    return sector_of(mother, band);
  }
  return std::nullopt;
}

std::optional<model::Shape> simple_slice(model::Box const& box, Band const& band) {
  if (band.axis > kZAxis || !band.lies_within(-box.half[band.axis], box.half[band.axis])) {
    return std::nullopt;
  }
  auto const half = [&](EAxis axis) { return axis == band.axis ? band.width / 2 : box.half[axis]; };
  return model::Box{{half(kXAxis), half(kYAxis), half(kZAxis)}};
}

std::optional<model::Shape> simple_slice(model::Cone const& cone, Band const& band) {
  if (band.axis == kZAxis && band.lies_within(-cone.half_z, cone.half_z)) {
    auto const radius = [&](double low, double high, double z) {
      return low + (high - low) * math::clamp((z + cone.half_z) / (2 * cone.half_z), 0.0, 1.0);
    };
    return model::Cone{band.width / 2,
                       radius(cone.inner_low, cone.inner_high, band.low),
                       radius(cone.outer_low, cone.outer_high, band.low),
                       radius(cone.inner_low, cone.inner_high, band.high()),
                       radius(cone.outer_low, cone.outer_high, band.high()),
                       cone.wedge};
  }
  if (band.axis == kRho && band.lies_within(std::max(cone.inner_low, cone.inner_high),
                                            std::min(cone.outer_low, cone.outer_high))) {
    return model::Cone{cone.half_z, band.low, band.high(), band.low, band.high(), cone.wedge};
  }
  return sector_of(cone, band);
}

std::optional<model::Shape> simple_slice(model::Polyhedra const& polyhedra, Band const& band) {
  if (band.axis != kPhi) return std::nullopt;
  double const side = polyhedra.span.width / polyhedra.sides;
  auto const is_whole = [](double sides) { return math::abs(sides - std::round(sides)) < 1e-11; };
  std::optional<double> const start = start_within(band, polyhedra.span);
  std::optional<model::Wedge> const wedge = band.wedge();
  if (!start || !wedge || !is_whole(*start / side) || !is_whole(band.width / side)) {
    return std::nullopt;
  }
  return model::Polyhedra{polyhedra.outline, static_cast<int>(std::lround(band.width / side)),
                          *wedge};
}

}  // namespace

std::size_t slice_of(Body const& mother, double reach, G4VPhysicalVolume const& replica, int copy,
                     model::Transform const& place, ShapeList& shapes) {
  Band const band = band_of(replica, copy);
  if (is_identity(mother.pose)) {
    auto simple = std::visit([&](auto const& shape) { return simple_slice(shape, band); },
                             shapes[mother.solid]);
    if (simple) return shapes.add(replica.GetName(), std::move(*simple));
  }
  std::size_t const region = shapes.add(replica.GetName(), region_of(band, reach));
  return shapes.add(replica.GetName(), model::Boolean{model::Operation::intersect,
                                                      {mother.solid, inverse(place) * mother.pose},
                                                      {region, {}}});
}

}  // namespace shower::g4
