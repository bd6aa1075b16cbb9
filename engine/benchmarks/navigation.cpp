#include <memory>

#include "benchmarks/benchmarks.hpp"
#include "core/error.hpp"
#include "field/propagate.hpp"
#include "geometry/geometry.hpp"
#include "geometry/navigation/trace.hpp"
#include "io/gdml.hpp"

namespace shower {
namespace {

/// A track within a volume.
struct Probe {
  Ray in_world;
  Location location;
  Volume const* volume;
};

/// One in each volume along random lines from the origin, so that they are dense where the volumes
/// are small.
std::vector<Probe> scatter_probes(Geometry const& geometry) {
  GeometryView const view = geometry.view();
  std::uint64_t stream = 0;
  Rng rng(3, 0, stream);
  std::vector<Probe> probes;
  for (std::size_t line = 0; line < input_count && probes.size() < input_count; ++line) {
    auto const [line_polar, line_azimuth, unused1, unused2] = uniform4<double>(rng);
    Vec3d const heading = isotropic_direction(line_polar, line_azimuth);
    double distance = 0;
    for (Segment const& segment : trace(geometry, {0, 0, 0}, heading)) {
      auto const [share, polar, azimuth, unused] = uniform4<double>(rng);
      Ray const ray{(distance + share * segment.length) * heading,
                    isotropic_direction(polar, azimuth)};
      if (Location location{}; locate(view, ray, location)) {
        probes.push_back({ray, location, &view.volumes[volume_index(view, location)]});
      }
      distance += segment.length;
    }
  }
  return probes;
}

struct Scene {
  explicit Scene(std::filesystem::path const& gdml)
      : geometry(read_gdml(gdml)), view(geometry.view()), probes(scatter_probes(geometry)) {
    if (probes.empty()) throw InputError("{}: the origin is outside the world", gdml.string());
  }

  Geometry geometry;
  GeometryView view;
  std::vector<Probe> probes;
};

}  // namespace

void add_navigation_benchmarks(std::filesystem::path const& gdml) {
  auto const scene = std::make_shared<Scene const>(gdml);
  auto const add = [&](std::string const& name, auto query) {
    std::string const full_name = "navigate/" + name + "/" + gdml.stem().string();
    benchmark::RegisterBenchmark(full_name.c_str(), [=](benchmark::State& state) {
      time_each(state, scene->probes,
                [&](Probe const& probe, Rng&) { return query(scene->view, probe); });
    });
  };

  add("locate", [](GeometryView const& view, Probe const& probe) {
    Location location{};
    locate(view, probe.in_world, location);
    return location;
  });
  add("safety", [](GeometryView const& view, Probe const& probe) {
    return safety(view, *probe.volume, probe.location.position, never);
  });
  add("line_and_cross", [](GeometryView const& view, Probe const& probe) {
    Location location = probe.location;
    cross(view, location, propagate(view, *probe.volume, location, never).boundary);
    return location;
  });
  Helix const helix(make_field({0, 0, 1}), 10 * units::MeV);
  add("helix", [helix](GeometryView const& view, Probe const& probe) {
    Ray ray = probe.location;
    double const clearance = safety(view, *probe.volume, ray.position, units::cm);
    return propagate(view, *probe.volume, helix, ray, units::cm, clearance);
  });
}

}  // namespace shower
