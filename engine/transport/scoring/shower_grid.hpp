#pragma once

#include "core/host_memory.hpp"
#include "geometry/navigation/touchables.hpp"
#include "transport/output_requests.hpp"
#include "transport/results/event_rows.hpp"
#include "transport/scoring/scorer.hpp"
#include "transport/scoring/step_spot.hpp"

/// Each event's deposit in the cells of a cylinder, whose faces are no boundaries.
namespace shower {

/// Rises from 0 to 4 with the angle of (x, y), at the cost of one division.
HOST_DEVICE double diamond_angle(double x, double y) {
  double const lean = x / (math::abs(x) + math::abs(y));
  return y >= 0 ? 1 - lean : 3 + lean;
}

struct CylinderView {
  Vec3d origin;
  Vec3d depth;  ///< Along the axis, in layers per cm.
  // Across it, in rings per cm, towards the angles at which the first sector and its quarter turn
  // lie.
  Vec3d first;
  Vec3d second;
  int layers;
  int sectors;
  int rings;
  double finest;                ///< The shorter of a cell's depth and width.
  double const* edges;          ///< The `diamond_angle` at which each sector starts.
  std::uint8_t const* counted;  ///< By volume.

  /// For a point of the world; or `no_index`.
  [[nodiscard]] HOST_DEVICE std::uint32_t cell_of(Vec3d point) const {
    Vec3d const way = point - origin;
    double const layer = dot(way, depth);
    double const x = dot(way, first);
    double const y = dot(way, second);
    double const ring = math::sqrt(x * x + y * y);
    if (!(layer >= 0 && layer < layers && ring < rings)) return no_index;
    double const angle = ring > 0 ? diamond_angle(x, y) : 2;
    int sector = 0;
    for (int size = sectors; size > 1; size -= size / 2) {
      if (edges[sector + size / 2] <= angle) sector += size / 2;
    }
    return (static_cast<int>(layer) * sectors + sector) * rings + static_cast<int>(ring);
  }
};

/// Builds and owns a `CylinderView`.
class Cylinder {
 public:
  /// Throws `InputError` if it names an unknown volume.
  Cylinder(model::Detector const& detector, GridRequest const& request);

  /// `place(vector)` gives the address at which transport will read that array.
  template<class Place = InHostMemory>
  [[nodiscard]] CylinderView view(Place&& place = {}) const {
    CylinderView view = shape_;
    view.edges = place(edges_);
    view.counted = place(counted_);
    return view;
  }

 private:
  CylinderView shape_{};
  std::vector<double> edges_;
  std::vector<std::uint8_t> counted_;
};

struct ShowerGrid {
  static constexpr ScorerRow row{.columns = event_column, .family = hit_scoring};

  template<class AnyWorld>
  HOST_DEVICE static bool resolves(AnyWorld const& world, std::uint32_t tally, double length) {
    return length > 0.1 * world.grid.finest &&
           world.grid.counted[world.phantom.volume_of(tally)] != 0;
  }

  template<class AnyStep, class Out>
  HOST_DEVICE static void score(AnyStep const& step, Out& out) {
    auto const& world = out.world;
    std::uint64_t const quanta = to_quanta(step.loss);
    if (world.grid.counted[world.phantom.volume_of(step.tally)] == 0 || quanta == 0) return;
    std::uint32_t const cell =
        world.grid.cell_of(in_world(world.geometry, spot_of(world, step)).position);
    if (cell == no_index) return;
    out.sink.hit({ChannelHit::key_of(step.track.event, cell, ChannelHit::grid_cell), quanta});
  }
};

}  // namespace shower
