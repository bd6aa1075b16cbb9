#include "geometry/surfaces/region_store.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "geometry/surfaces/shapes.hpp"
#include "geometry/tree/bvh_builder.hpp"

namespace shower::surfaces {
namespace {

/// Gives the places on the stack that the logic then needs.
int put_deepest_holes_last(Logic& logic) {
  if (logic.holes.empty()) return 0;
  std::vector<int> needs;
  needs.reserve(logic.holes.size());
  for (Logic& hole : logic.holes) needs.push_back(put_deepest_holes_last(hole));
  auto const deepest = std::ranges::max_element(needs);
  if (*deepest > needs.back()) {
    std::swap(logic.holes[deepest - needs.begin()], logic.holes.back());
    std::swap(*deepest, needs.back());
  }
  --needs.back();
  return std::ranges::max(needs) + 1;
}

/// Lays out the logic of one solid as cells.
class CellWriter {
 public:
  CellWriter(std::vector<Face>& faces, std::vector<Cell>& cells) : faces_(faces), cells_(cells) {}

  void write(Logic const& logic, int depth) {
    constexpr float far = math::infinity<float>;
    BvhNode const all_space{{-far, -far, -far}, 0, {far, far, far}};
    std::size_t const cell =
        open(logic.bounds ? rounded_outwards(*logic.bounds) : all_space, false);
    std::vector<Side> added;
    for (Face face : logic.faces) {
      Side const side{face.kind, face.surface, face.flipped};
      if (!known_.insert(side).second) continue;
      added.push_back(side);
      face.outward = face.flipped == (depth % 2 == 1);
      faces_.push_back(face);
    }
    cells_[cell].end_face = static_cast<std::uint32_t>(faces_.size());
    write_holes(logic.holes, depth + 1);
    for (Side const& side : added) known_.erase(side);
    close(cell);
  }

 private:
  using Side = std::tuple<Face::Kind, std::uint32_t, bool>;

  std::size_t open(BvhNode const& box, bool group) {
    auto const face = static_cast<std::uint32_t>(faces_.size());
    cells_.push_back({box.low, box.high, face, face, 0, group});
    return cells_.size() - 1;
  }

  void close(std::size_t cell) { cells_[cell].end = static_cast<std::uint32_t>(cells_.size()); }

  void write_holes(std::vector<Logic> const& holes, int depth) {
    std::vector<BvhItem> bounded;
    for (std::uint32_t i = 0; i + 1 < holes.size(); ++i) {
      if (auto const& bounds = holes[i].bounds) {
        bounded.push_back({*bounds, i});
      } else {
        write(holes[i], depth);
      }
    }
    if (!bounded.empty()) {
      std::vector<BvhNode> tree;
      std::uint32_t const root = build_bvh(bounded, tree);
      write_branch(holes, depth, tree, root, false);
    }
    if (!holes.empty()) write(holes.back(), depth);
  }

  /// Every second level of the tree becomes groups, so that one box stands for about four.
  void write_branch(std::vector<Logic> const& holes, int depth, std::vector<BvhNode> const& tree,
                    std::uint32_t link, bool grouping) {
    if (link >= bvh_leaf) return write(holes[link - bvh_leaf], depth);
    for (std::uint32_t const child : {link, link + 1}) {
      std::optional<std::size_t> group;
      if (grouping && tree[child].link < bvh_leaf) group = open(tree[child], true);
      write_branch(holes, depth, tree, tree[child].link, !grouping);
      if (group) close(*group);
    }
  }

  std::vector<Face>& faces_;
  std::vector<Cell>& cells_;
  /// The faces of the cell being written and of its owners. A hole need not repeat one, and so a
  /// hole that is flush with its owner has no lid at which the safety would vanish.
  std::set<Side> known_;
};

}  // namespace

RegionStore::RegionStore(model::Detector const& detector, SolidStore const& solids)
    : table_(solids.push() / 16),
      regions_(detector.solids.size(), {{0, 0, 0}, SolidKind::region, no_index}) {
  Translator translator(detector, solids, table_);
  for (model::Volume const& volume : detector.volumes) {
    Solid& region = regions_[volume.solid];
    if (region.index != no_index) continue;
    region.index = static_cast<std::uint32_t>(cells_.size());
    region.half.x = math::sqrt(3.0) * solids.bounds(volume.solid).reach();
    Logic logic = translator.translate(volume.solid);
    [[maybe_unused]] int const stack = put_deepest_holes_last(logic);
    EXPECT(stack <= hole_stack_size);
    has_holes_ |= !logic.holes.empty();
    CellWriter(faces_, cells_).write(logic, 0);
  }
}

}  // namespace shower::surfaces
