// The search for overlaps that precedes every run. Its effort is counted and never timed, so it
// finds the same on every machine.

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "geometry/overlaps/findings.hpp"
#include "geometry/overlaps/overlaps.hpp"

namespace shower {
namespace {

constexpr std::size_t most_surveyed_placements = 200'000;
constexpr std::uint64_t most_compared_boxes = 2'000'000;
/// In questions to simple solids.
constexpr double most_survey_effort = 4e6;

/// An overlap matters if it is deeper than this, or than this share of the thinner solid.
constexpr double telling_depth = 1e-4;  // cm.
constexpr double telling_share = 0.01;

/// Every suspect gets a round before any gets the next. The last also tries corners.
constexpr std::uint32_t rays_by_round[] = {1, 3, 12, 48};

struct SolidTraits {
  double cost = 1;  ///< Of a question, roughly.
  bool is_near = false;
};

std::vector<SolidTraits> solid_traits(model::Detector const& detector) {
  auto const size = [](auto const& list) { return static_cast<double>(list.size()); };
  std::vector<SolidTraits> all;
  for (model::Solid const& solid : detector.solids) {
    SolidTraits traits{1, solid.stands_in};
    if (auto const* polycone = std::get_if<model::Polycone>(&solid.shape)) {
      traits.cost += size(polycone->outline) / 2;
    } else if (auto const* polyhedra = std::get_if<model::Polyhedra>(&solid.shape)) {
      traits.cost += size(polyhedra->outline) * polyhedra->sides / 4;
    } else if (auto const* prism = std::get_if<model::Extrusion>(&solid.shape)) {
      traits.cost += size(prism->outline) * size(prism->sections) / 4;
    } else if (std::holds_alternative<model::Mesh>(solid.shape) ||
               std::holds_alternative<model::Torus>(solid.shape)) {
      traits.cost += 30;
    }
    model::for_each_operand(solid.shape, [&](model::Operand const& operand) {
      traits.cost += all[operand.solid].cost;
      traits.is_near |= all[operand.solid].is_near;
    });
    all.push_back(traits);
  }
  return all;
}

double box_volume(Bounds const& bounds) {
  Vec3d const size = bounds.size();
  return size.x * size.y * size.z;
}

class Survey {
 public:
  explicit Survey(model::Detector const& detector)
      : detector_(detector), traits_(solid_traits(detector)) {}

  Overlaps take() && {
    gather();
    std::ranges::stable_sort(leads_, std::greater{}, &Lead::share);
    for (std::uint32_t const rays : rays_by_round) {
      bool const is_last = rays == *std::rbegin(rays_by_round);
      for (Lead const& lead : leads_) {
        if (effort_ > most_survey_effort) return {findings_.deepest(), false};
        if (findings_.has_one_like(lead.suspect)) continue;
        look(lead.suspect, rays, is_last);
        if (is_last && lead.suspect.sibling) look(reversed(lead.suspect), rays, true);
      }
    }
    return {findings_.deepest(), has_all_leads_};
  }

 private:
  struct Lead {
    Suspect suspect;
    double share;  ///< Of the smaller box, that may be where it should not.
  };

  /// From the world down.
  void gather() {
    std::size_t left = most_surveyed_placements;
    std::unordered_set<std::uint64_t> seen;
    for (auto mother = static_cast<std::uint32_t>(detector_.volumes.size()); mother-- > 0;) {
      std::size_t const all = detector_.volumes[mother].daughters.size();
      // A crowded mother leaves some of each allowance to the others.
      std::size_t const count = std::min(all, left - left / 4);
      std::uint64_t const most = (3 * most_compared_boxes + suspects_.comparisons()) / 4;
      suspects_.for_each(mother, count, most, [&](Suspect const& suspect) {
        bool const is_first = !suspect.sibling || suspect.daughter < *suspect.sibling;
        if (is_first && seen.insert(likeness(suspect)).second) {
          leads_.push_back({suspect, share_of(suspect)});
        }
        return true;
      });
      left -= count;
      has_all_leads_ &= count == all && suspects_.comparisons() < most;
    }
  }

  /// A hash of the two volumes and of how they lie to each other, which a regular array repeats.
  [[nodiscard]] std::uint64_t likeness(Suspect const& suspect) const {
    std::uint64_t hash = suspects_.placement(suspect).volume;
    auto const add = [&](std::uint64_t word) {
      hash = (hash ^ (hash >> 29)) * 0x9e3779b97f4a7c15 + word;
    };
    add(2 * suspects_.other_volume(suspect) + (suspect.sibling ? 1 : 0));
    auto const [rotation, translation] = suspects_.trespass(suspect).to_other;
    for (Vec3d const row :
         {1e9 * rotation.x, 1e9 * rotation.y, 1e9 * rotation.z, 1e7 * translation}) {
      for (int axis = 0; axis < 3; ++axis) {
        add(std::bit_cast<std::uint64_t>(std::round(row[axis]) + 0.0));  // No negative zero.
      }
    }
    return hash;
  }

  [[nodiscard]] double share_of(Suspect const& suspect) const {
    Bounds const& own = suspects_.bounds_of(suspects_.placement(suspect).volume);
    Bounds const& other = suspects_.bounds_of(suspects_.other_volume(suspect));
    // Boxes do not tell how far a daughter is out of a mother that is hollow.
    if (!suspect.sibling) return 1;
    double const smaller = std::min(box_volume(own), box_volume(other));
    return smaller > 0 ? std::min(box_volume(suspects_.region(suspect)) / smaller, 1.0) : 0;
  }

  void look(Suspect const& suspect, std::uint32_t rays, bool with_corners) {
    std::size_t const own = detector_.volumes[suspects_.placement(suspect).volume].solid;
    std::size_t const other = detector_.volumes[suspects_.other_volume(suspect)].solid;
    SolidStore const& store = suspects_.store();
    std::uint64_t const before = probe_.questions();
    if (with_corners && !corners_.contains(own)) {
      corners_[own] = probe_.find_corners(store.solid(own), store.bounds(own));
    }
    Witness const witness = probe_.search(suspects_.trespass(suspect),
                                          with_corners ? corners_[own] : std::span<Vec3d const>(),
                                          suspects_.region(suspect), rays);
    effort_ += static_cast<double>(probe_.questions() - before) *
               (traits_[own].cost + traits_[other].cost) / 2;
    double const thinner = std::min(thickness(store.bounds(own)), thickness(store.bounds(other)));
    double least = std::clamp(telling_share * thinner, search_.tolerance, telling_depth);
    for (std::size_t const solid : {own, other}) {
      if (!traits_[solid].is_near) continue;
      least = std::max(least, telling_share * thickness(store.bounds(solid)));
    }
    if (witness.depth > least) findings_.add(suspect, witness);
  }

  model::Detector const& detector_;
  std::vector<SolidTraits> traits_;
  OverlapSearch search_;
  Suspects suspects_{detector_, search_.tolerance};
  OverlapProbe probe_{suspects_.solids(), search_.tolerance, search_.seed};
  Findings findings_{detector_, suspects_};
  std::vector<Lead> leads_;
  std::unordered_map<std::size_t, std::vector<Vec3d>> corners_;
  double effort_ = 0;
  bool has_all_leads_ = true;
};

}  // namespace

Overlaps survey_overlaps(model::Detector const& detector) { return Survey(detector).take(); }

}  // namespace shower
