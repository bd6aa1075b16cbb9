#pragma once

#include <optional>
#include <vector>

#include "core/host_memory.hpp"
#include "geometry/model.hpp"
#include "geometry/navigation/navigator.hpp"
#include "geometry/navigation/probes.hpp"
#include "geometry/solids/solid_store.hpp"
#include "geometry/surfaces/region_store.hpp"
#include "geometry/tree/radial_tree.hpp"

namespace shower {

/// A material with its cuts: what one set of physics tables serves.
struct Medium {
  std::size_t material = 0;
  model::RangeCuts cuts;

  bool operator==(Medium const&) const = default;
};

/// Builds and owns the navigator's arrays. Volumes keep the indices that they have in the detector.
class Geometry {
 public:
  /// Throws `InputError` if the detector is past the navigator's limits, or has a solid that it
  /// cannot express.
  explicit Geometry(model::Detector const& detector, Navigator navigator = Navigator::solids);

  [[nodiscard]] std::vector<Medium> const& media() const { return media_; }

  /// By the navigator's index of a placement.
  [[nodiscard]] std::vector<int> const& copy_numbers() const { return copy_numbers_; }

  /// The navigator's indices of the placements in a volume, in the detector's order.
  [[nodiscard]] std::vector<std::uint32_t> const& daughters(std::size_t volume) const {
    return daughters_[volume];
  }

  [[nodiscard]] SolidStore const& solids() const { return solids_; }
  [[nodiscard]] Bounds const& bounds(std::size_t solid) const { return solids_.bounds(solid); }

  /// `place(vector)` gives the address at which transport will read that array.
  template<class Place = InHostMemory>
  [[nodiscard]] GeometryView view(Place&& place = {}) const {
    SolidsView solids = solids_.view(place);
    solids.repertoire = repertoire();
    if (regions_) solids.regions = regions_->view(place);
    return {solids,
            place(volumes_),
            place(placements_),
            place(rotations_),
            place(nodes_),
            volumes_.back().first_placement,
            place(grids_),
            place(cells_)};
  }

 private:
  [[nodiscard]] Repertoire repertoire() const;
  void add_volumes(model::Detector const& detector);
  void add_placements(model::Detector const& detector, RadialSorter const& sorter);
  /// The placements that are seen to reach out of their mother or into a later sibling. Those that
  /// reach into none become `unchallenged`.
  std::vector<bool> find_intruders(std::vector<Probes> const& probes);
  void find_neighbours(std::vector<Probes> const& probes);

  SolidStore solids_;
  std::optional<surfaces::RegionStore> regions_;
  std::vector<Medium> media_;
  std::vector<Volume> volumes_;
  std::vector<Placement> placements_;
  std::vector<int> copy_numbers_;
  std::vector<std::vector<std::uint32_t>> daughters_;
  std::vector<Matrix3<double>> rotations_;
  std::vector<BvhNode> nodes_;
  std::vector<BvhGrid> grids_;
  std::vector<GridCell> cells_;
};

}  // namespace shower
