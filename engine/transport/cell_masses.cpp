#include "transport/cell_masses.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "geometry/geometry.hpp"
#include "geometry/voxel_store.hpp"

namespace shower {
namespace {

/// The grams per cm^2 in equal stretches of a line.
class Row {
 public:
  Row(int count, double stretch) : sums_(count), stretch_(stretch) {}

  [[nodiscard]] double length() const { return stretch_ * static_cast<double>(sums_.size()); }
  [[nodiscard]] double operator[](int index) const { return sums_[index]; }

  void add(double from, double to, double density) {
    for (auto i = static_cast<std::size_t>(from / stretch_); i < sums_.size() && from < to; ++i) {
      double const end = std::clamp(stretch_ * static_cast<double>(i + 1), from, to);
      sums_[i] += density * (end - from);
      from = end;
    }
  }

 private:
  std::vector<double> sums_;
  double stretch_;
};

class Scales {
 public:
  Scales(model::Detector const& detector, int threads)
      : detector_(detector), geometry_(detector), store_(detector, threads) {}

  /// Adds the matter along a ray, which may start outside the world.
  void weigh(Ray const& ray, Row& row) const {
    for (double done = 0; done < row.length(); done += 2 * view_.solids.push) {
      Ray const rest{along(ray.position, done, ray.direction), ray.direction};
      Location location{};
      if (locate(view_, rest, location)) {
        done = weigh_inside(location, done, row);
      } else {
        Solid const& world = view_.volumes[view_.placements[view_.world].volume].solid;
        done += math::max(next_hit(view_.solids, world, rest, false).distance, 1e-6 * row.length());
      }
    }
  }

 private:
  /// Returns how far along the row the ray has come when it leaves the world, or the row.
  double weigh_inside(Location location, double done, Row& row) const {
    constexpr int most_crossings = 10'000'000;
    for (int crossing = 0; crossing < most_crossings; ++crossing) {
      std::uint32_t const index = volume_index(view_, location);
      VoxelVolume const volume = voxel_volume(view_, voxels_, index, location.position);
      Boundary const boundary = next_boundary(view_, volume, location, row.length() - done);
      Material const& material = volume.divided
                                     ? detector_.phantom->materials[volume.content.label]
                                     : detector_.materials[detector_.volumes[index].material];
      row.add(done, done + boundary.distance, material.density * volume.content.density);
      done += boundary.distance;
      if (done >= row.length()) return done;
      location.position = along(location.position, boundary.distance, location.direction);
      if (!cross_voxels(view_, location.position, boundary) && !cross(view_, location, boundary)) {
        return done;
      }
    }
    throw std::runtime_error("dose: a ray never leaves the mesh");
  }

  model::Detector const& detector_;
  Geometry geometry_;
  VoxelStore store_;
  GeometryView view_ = geometry_.view();
  VoxelView voxels_ = store_.view();
};

template<class T>
Vec3<T> on_axis(int axis, T length) {
  return {axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0};
}

}  // namespace

std::vector<float> cell_masses(model::Detector const& detector, VoxelGrid const& grid,
                               int threads) {
  Scales const scales(detector, threads);
  int const most = max_component(grid.counts);
  int const axis = grid.counts.z == most ? 2 : grid.counts.y == most ? 1 : 0;
  int const first = (axis + 1) % 3;
  int const second = (axis + 2) % 3;
  int const rows = grid.counts[first] * grid.counts[second];
  int const rays = std::max((1 << 16) / rows, 16);
  std::vector<float> masses(grid.count());
  for_each_index(rows, threads, [&](int index) {
    Vec3<int> const start =
        on_axis(first, index % grid.counts[first]) + on_axis(second, index / grid.counts[first]);
    Row row(most, grid.size[axis]);
    for (int i = 0; i < rays; ++i) {
      // Each ray has its own stratum on both axes. The golden ratio pairs them evenly.
      double const u = (i + 0.5) / rays;
      double const v = std::fmod((i + 0.5) * 0.6180339887498949, 1.0);
      scales.weigh({grid.low + on_axis(first, (start[first] + u) * grid.size[first]) +
                        on_axis(second, (start[second] + v) * grid.size[second]),
                    on_axis(axis, 1.0)},
                   row);
    }
    double const area = grid.size[first] * grid.size[second] / rays;
    for (int i = 0; i < most; ++i) {
      masses[grid.index(start + on_axis(axis, i))] = static_cast<float>(row[i] * area);
    }
  });
  return masses;
}

}  // namespace shower
