#pragma once

#include <map>
#include <tuple>
#include <utility>

#include "geometry/overlaps/overlaps.hpp"
#include "geometry/overlaps/suspects.hpp"

namespace shower {

/// The overlaps that a search has found, in groups of one mother and two logical volumes.
class Findings {
 public:
  Findings(model::Detector const& detector, Suspects const& suspects)
      : detector_(detector), suspects_(suspects) {}

  /// True if that pair of placements is new.
  bool add(Suspect const& suspect, Witness const& witness);
  [[nodiscard]] bool has_one_like(Suspect const& suspect) const {
    return groups_.contains(group_of(suspect));
  }

  /// The deepest of each group, and the deepest of those first.
  [[nodiscard]] std::vector<Overlap> deepest() const;

 private:
  using Group = std::tuple<std::size_t, std::size_t, std::size_t>;

  [[nodiscard]] Group group_of(Suspect const& suspect) const;

  model::Detector const& detector_;
  Suspects const& suspects_;
  std::map<Group, std::map<std::pair<std::size_t, std::size_t>, Overlap>> groups_;
};

}  // namespace shower
