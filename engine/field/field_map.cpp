#include "field/field_map.hpp"

#include <utility>

namespace shower {
namespace {

/// The sum over the axes of the largest change per cm between neighbouring nodes.
double steepest_change(std::vector<GridAxis> const& axes, std::vector<Vec3d> const& values) {
  double sum = 0;
  std::size_t stride = values.size();
  for (GridAxis const& axis : axes) {
    stride /= axis.nodes;
    double largest = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (i / stride % axis.nodes == 0) continue;
      largest = math::max(largest, norm(values[i] - values[i - stride]));
    }
    sum += largest / axis.spacing();
  }
  return sum;
}

/// The same about the axis of a cylindrical map, where the r and phi components turn.
double steepest_turn(std::vector<GridAxis> const& axes, std::vector<Vec3d> const& values) {
  double largest = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::size_t const ring = i / axes[1].nodes;
    double const r = axes[0].first + axes[0].spacing() * static_cast<double>(ring);
    double const across = norm(Vec3d{values[i].x, values[i].y, 0});
    largest = math::max(largest, across / (r > 0 ? r : axes[0].spacing()));
  }
  return largest;
}

double strongest_on_edge(std::vector<GridAxis> const& axes, std::vector<Vec3d> const& values) {
  double largest = 0;
  std::size_t stride = values.size();
  for (GridAxis const& axis : axes) {
    stride /= axis.nodes;
    bool const from_centre = axes.size() == 2 && &axis == axes.data() && axis.first == 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::size_t const node = i / stride % axis.nodes;
      if (node + 1 == axis.nodes || (node == 0 && !from_centre)) {
        largest = math::max(largest, norm(values[i]));
      }
    }
  }
  return largest;
}

}  // namespace

FieldMap::FieldMap(std::vector<GridAxis> const& axes, std::vector<Vec3d> values)
    : values_(std::move(values)) {
  grid_.cylindrical = axes.size() == 2;
  GridAxis const x = axes.front();
  GridAxis const y = axes[1];
  GridAxis const z = axes.back();
  grid_.first = {x.first, y.first, z.first};
  grid_.last = {x.last, y.last, z.last};
  grid_.nodes_per_cm = {1 / x.spacing(), 1 / y.spacing(), 1 / z.spacing()};
  grid_.nodes = {x.nodes, y.nodes, z.nodes};
  grid_.least_spacing = 1 / max_component(grid_.nodes_per_cm);
  grid_.jump = strongest_on_edge(axes, values_);
  grid_.steepest = steepest_change(axes, values_);
  if (grid_.cylindrical) grid_.steepest += steepest_turn(axes, values_);
}

}  // namespace shower
