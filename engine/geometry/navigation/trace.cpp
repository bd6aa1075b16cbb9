#include "geometry/navigation/trace.hpp"

#include <stdexcept>

#include "geometry/geometry.hpp"

namespace shower {

std::vector<Segment> trace(Geometry const& geometry, Vec3d origin, Vec3d direction) {
  constexpr std::size_t max_segments = 10'000'000;
  GeometryView const view = geometry.view();
  std::vector<Segment> segments;
  Location location{};
  for (bool inside = locate(view, {origin, direction}, location); inside;) {
    if (segments.size() == max_segments) throw std::runtime_error("a ray never leaves the world");
    std::uint32_t const volume = volume_index(view, location);
    Boundary const boundary = next_boundary(view, view.volumes[volume], location, never);
    segments.push_back({volume, boundary.distance});
    location.position = along(location.position, boundary.distance, location.direction);
    inside = cross(view, location, boundary);
  }
  return segments;
}

}  // namespace shower
