#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/host_memory.hpp"
#include "geometry/geometry.hpp"
#include "geometry/navigation/touchables.hpp"
#include "transport/results/event_rows.hpp"

/// Numbers the touchables of the sensitive volumes, depth first in the order of the file, without
/// expanding the tree: a touchable's number is the sum of an offset for each placement on its path.
namespace shower {

struct ReadoutView {
  std::uint8_t const* sensitive;  ///< By volume. Null if no deposits are kept.
  std::uint64_t const* offsets;   ///< By placement.
};

HOST_DEVICE std::uint64_t channel_of(GeometryView const& geometry, ReadoutView const& readout,
                                     Location const& location) {
  std::uint64_t channel = 0;
  climb(geometry, location, [&](std::uint32_t placement) {
    channel += readout.offsets[placement];
    return true;
  });
  return channel;
}

/// A sensitive touchable.
struct Channel {
  std::size_t volume = 0;   ///< Its index in the detector.
  std::vector<int> copies;  ///< The copy numbers of its path, from the world's daughter down.
  std::vector<std::size_t> places{};  ///< Along its path: which daughter of its mother each is.
  Vec3d landmark{0, 0, 0};            ///< A point of it in the world, as by `landmark_of`.
};

class Readout {
 public:
  /// `sensitive` is by volume, and `geometry` must outlive it. Throws `InputError` if there are too
  /// many touchables to number.
  Readout(model::Detector const& detector, Geometry const& geometry,
          std::vector<bool> const& sensitive);

  /// `place(vector)` gives the address at which transport will read that array.
  template<class Place = InHostMemory>
  [[nodiscard]] ReadoutView view(Place&& place = {}) const {
    return {place(sensitive_), place(offsets_)};
  }

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] Channel describe(std::uint64_t channel) const;

 private:
  Geometry const& geometry_;
  std::uint64_t count_ = 0;
  std::vector<std::uint8_t> sensitive_;
  std::vector<std::uint64_t> offsets_;
  /// For each volume, the places of its daughters that lead to a sensitive one.
  std::vector<std::vector<std::uint32_t>> branches_;
  std::vector<Vec3d> landmarks_;  ///< By volume, of the sensitive ones.
};

}  // namespace shower
