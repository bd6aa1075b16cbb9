#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "geometry/surfaces/regions.hpp"

namespace shower::surfaces {

/// Finds a list of numbers again, to within a tolerance on each.
template<std::size_t Size>
class NearIndex {
 public:
  /// In units of their tolerances.
  using Key = std::array<double, Size>;

  [[nodiscard]] std::optional<std::uint32_t> find(Key const& key) const;
  /// Gives the number of keys before it.
  std::uint32_t add(Key const& key);

 private:
  std::vector<Key> keys_;
  std::multimap<double, std::uint32_t> by_projection_;
};

/// Holds each surface once. Two that differ only by rounding, or by which side is negative, are
/// one.
class SurfaceTable {
 public:
  /// Lengths that differ by less than `tolerance` are the same.
  explicit SurfaceTable(double tolerance) : tolerance_(tolerance) {}

  /// The negative side of a surface.
  Face below(Flat const& flat);
  Face below(Round round);
  Face below(General const& general);

  [[nodiscard]] std::vector<Flat> const& flats() const { return flats_; }
  [[nodiscard]] std::vector<Round> const& rounds() const { return rounds_; }
  [[nodiscard]] std::vector<General> const& generals() const { return generals_; }

 private:
  double tolerance_;
  std::vector<Flat> flats_;
  std::vector<Round> rounds_;
  std::vector<General> generals_;
  NearIndex<4> flat_index_;
  NearIndex<9> round_index_;
  NearIndex<13> general_index_;
};

}  // namespace shower::surfaces
