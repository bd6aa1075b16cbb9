#pragma once

#include <vector>

#include "geometry/solids/solid_store.hpp"
#include "geometry/surfaces/surface_table.hpp"

namespace shower::surfaces {

/// Turns the solids of a detector's volumes into regions, and owns the arrays behind `RegionsView`.
class RegionStore {
 public:
  /// Throws `InputError`, with the name, for a solid that it cannot express.
  RegionStore(model::Detector const& detector, SolidStore const& solids);

  /// The solid of a volume, by its index in the detector.
  [[nodiscard]] Solid const& region(std::size_t index) const { return regions_[index]; }

  [[nodiscard]] bool has_holes() const { return has_holes_; }

  /// `place(vector)` gives the address at which transport will read that array.
  template<class Place>
  [[nodiscard]] RegionsView view(Place&& place) const {
    return {place(table_.flats()), place(table_.rounds()), place(table_.generals()), place(faces_),
            place(cells_)};
  }

 private:
  SurfaceTable table_;
  std::vector<Solid> regions_;
  std::vector<Face> faces_;
  std::vector<Cell> cells_;
  bool has_holes_ = false;
};

}  // namespace shower::surfaces
