#include "transport/masses/voxel_scales.hpp"

#include <cmath>

namespace shower {
namespace {

/// Works in voxels from the grid's corner. A layer at -1, and one past the last, stand for all of
/// the box that lies around the grid.
class VoxelScales {
 public:
  VoxelScales(model::Detector const& detector, MassParts& parts)
      : phantom_(*detector.phantom),
        grid_(phantom_.voxels->grid),
        first_tally_(detector.volumes.size()),
        parts_(parts) {}

  [[nodiscard]] dissection::Frame into_voxels(dissection::Frame const& frame) const {
    return frame.into({{}, grid_.low}, grid_.size);
  }

  void add(Bounds const& box) {
    Layers const layers = layers_of(box);
    auto const share = [&](int axis, int layer) {
      return (layer == layers.last[axis] ? box.high[axis] : layer + 1) -
             (layer == layers.first[axis] ? box.low[axis] : layer);
    };
    for_each_voxel(layers, [&](Vec3<int> voxel) {
      add(matter_of(voxel), share(0, voxel.x) * share(1, voxel.y) * share(2, voxel.z));
      return true;
    });
  }

  void add(dissection::Piece const& piece) {
    constexpr int most_to_compare = 8;
    if (piece.corners().empty()) return;
    Bounds const box = piece.bounds();
    Layers const layers = layers_of(box);
    Vec3<int> const steps = layers.last - layers.first;
    int const widest = max_component(steps);
    Matter const first = matter_of(layers.first);
    if (widest < most_to_compare &&
        for_each_voxel(layers, [&](Vec3<int> voxel) { return matter_of(voxel) == first; })) {
      return add(first, piece.volume());
    }
    Vec3d const size = box.size();
    if (piece.corners().size() == 8 && piece.volume() > (1 - slack) * size.x * size.y * size.z)
      return add(box);
    int const axis = steps.x == widest ? 0 : steps.y == widest ? 1 : 2;
    int const layer = layers.first[axis] + (widest + 1) / 2;
    Plane const plane{{axis == 0 ? 1.0 : 0, axis == 1 ? 1.0 : 0, axis == 2 ? 1.0 : 0},
                      static_cast<double>(layer)};
    add(piece.below(plane, slack / 4));
    add(piece.below(dissection::flipped(plane), slack / 4));
  }

 private:
  /// A region that enters a voxel by less does so only by rounding.
  static constexpr double slack = 1e-8;

  struct Layers {
    Vec3<int> first;
    Vec3<int> last;
  };

  struct Matter {
    std::size_t label;
    double density;

    bool operator==(Matter const&) const = default;
  };

  [[nodiscard]] Layers layers_of(Bounds const& box) const {
    auto const layer = [&](int axis, double place) {
      return static_cast<int>(math::clamp<double>(std::floor(place), -1, grid_.counts[axis]));
    };
    auto const first = [&](int axis) { return layer(axis, box.low[axis] + slack); };
    auto const last = [&](int axis) {
      return std::max(layer(axis, box.high[axis] - slack), first(axis));
    };
    return {{first(0), first(1), first(2)}, {last(0), last(1), last(2)}};
  }

  /// Stops, and returns false, when `visit` does.
  template<class Visit>
  static bool for_each_voxel(Layers const& layers, Visit const& visit) {
    for (int z = layers.first.z; z <= layers.last.z; ++z) {
      for (int y = layers.first.y; y <= layers.last.y; ++y) {
        for (int x = layers.first.x; x <= layers.last.x; ++x) {
          if (!visit(Vec3<int>{x, y, z})) return false;
        }
      }
    }
    return true;
  }

  [[nodiscard]] Matter matter_of(Vec3<int> voxel) const {
    if (max_component(-voxel) > 0 || max_component(voxel - grid_.counts) >= 0)
      return {phantom_.surrounding, phantom_.materials[phantom_.surrounding].density};
    std::size_t const index = grid_.index(voxel);
    return {phantom_.voxels->labels[index], phantom_.density(index)};
  }

  void add(Matter const& matter, double voxels) {
    parts_.add(first_tally_ + matter.label, matter.density * voxels * grid_.voxel_volume());
  }

  model::Phantom const& phantom_;
  VoxelGrid const& grid_;
  std::size_t first_tally_;
  MassParts& parts_;
};

}  // namespace

void weigh_voxels(model::Detector const& detector, dissection::Frame const& frame,
                  dissection::Piece const& piece, MassParts& parts) {
  VoxelScales scales(detector, parts);
  scales.add(piece.in(scales.into_voxels(frame)));
}

void weigh_voxels(model::Detector const& detector, dissection::Frame const& frame,
                  Bounds const& box, MassParts& parts) {
  auto const& [x, y, z] = frame.matrix;
  auto const is_an_axis = [](Vec3d row) {
    return dot(abs(row), {1, 1, 1}) - max_component(abs(row)) < 1e-12;
  };
  if (!is_an_axis(x) || !is_an_axis(y) || !is_an_axis(z))
    return weigh_voxels(detector, frame, dissection::Piece(box), parts);
  VoxelScales scales(detector, parts);
  scales.add(scales.into_voxels(frame)(box));
}

}  // namespace shower
