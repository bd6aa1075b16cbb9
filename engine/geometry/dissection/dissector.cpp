#include "geometry/dissection/dissector.hpp"

#include <algorithm>
#include <span>

#include "geometry/dissection/solid_terms.hpp"

namespace shower::dissection {
namespace {

/// What a piece costs, beside its terms.
constexpr std::int64_t work_of_piece = 8;
/// Bounds the stack.
constexpr int deepest_cut = 2000;

/// A plane along the axes that parts many facets evenly. Cuts along the facets of a convex mesh
/// would peel them off one by one.
std::optional<Plane> part_facets(std::vector<Facet const*> const& facets, Piece const& piece) {
  constexpr std::size_t few = 12;
  if (facets.size() <= few) return std::nullopt;
  Bounds const box = piece.bounds();
  Matrix3<double> const axes;
  std::optional<Plane> best;
  std::size_t fewest = facets.size() * 7 / 8;
  for (Vec3d const axis : {axes.x, axes.y, axes.z}) {
    Plane const plane{axis, dot(axis, box.centre())};
    std::size_t below = 0;
    std::size_t above = 0;
    for (Facet const* const facet : facets) {
      Interval heights;
      for (Vec3d const corner : facet->corners) heights.include(height_above(plane, corner));
      below += heights.low < 0 ? 1 : 0;
      above += heights.high > 0 ? 1 : 0;
    }
    if (std::max(below, above) >= fewest) continue;
    fewest = std::max(below, above);
    best = plane;
  }
  return best;
}

}  // namespace

bool Dissector::look_into(Bounds const& box, std::size_t most_terms) {
  box_ = box;
  most_terms_ = most_terms;
  work_left_ = static_cast<std::int64_t>(16 * most_terms);
  formula_.terms.clear();
  formula_.planes.clear();
  formula_.curved.clear();
  formula_.facets.clear();
  formula_.meshes.clear();
  formula_.fillings = {{no_index, {}}};
  formula_.open(Term::Kind::volume);
  formula_.open(Term::Kind::all);
  add_volume(root_, {}, Piece(box));
  formula_.close(0);
  return work_left_ >= 0;
}

Truth Dissector::add_volume(std::uint32_t volume, Frame const& frame, Piece const& whole) {
  std::vector<Term>& terms = formula_.terms;
  model::Volume const& model = detector_.volumes[volume];
  std::size_t const term = formula_.open(Term::Kind::volume, false, formula_.fillings.size());
  add_solid(detector_, geometry_, model.solid, frame, box_, formula_);
  std::size_t const written = terms.size();
  Truth const truth = formula_.reduce(term + 1, whole);
  terms.erase(terms.begin() + static_cast<std::ptrdiff_t>(term + 1),
              terms.begin() + static_cast<std::ptrdiff_t>(written));
  work_left_ -= static_cast<std::int64_t>(std::min<std::size_t>(written - term, 16));
  if (truth == Truth::no) {
    terms.pop_back();
    return truth;
  }
  if (truth == Truth::yes) formula_.open(Term::Kind::all);
  formula_.fillings.push_back({volume, frame});
  if (terms.size() > most_terms_) work_left_ = -1;

  std::vector<std::uint32_t> near;
  search_bvh(view_.nodes, view_.volumes[volume].daughters, BoxBound{frame(box_)}, 0,
             [&](std::uint32_t placement) {
               near.push_back(placement);
               return --work_left_ >= 0 ? 0 : -never;
             });
  // Where siblings overlap, the one that was placed last holds the point.
  std::ranges::sort(near, std::greater(), [&](std::uint32_t placement) {
    return std::pair(view_.placements[placement].precedence, placement);
  });
  for (std::uint32_t const index : near) {
    if (work_left_ < 0) break;
    Placement const& placement = view_.placements[index];
    model::Transform const placing{
        placement.rotation == no_index ? Matrix3<double>{} : view_.rotations[placement.rotation],
        placement.translation};
    if (add_volume(placement.volume, frame.into(placing), whole) == Truth::yes) break;
  }
  formula_.close(term);
  return truth;
}

std::optional<double> Dissector::dissect(double coarseness, std::int64_t& work_left,
                                         Visit const& visit) {
  allowed_ = coarseness;
  coarsest_ = 0;
  work_left_ = work_left;
  visit_ = &visit;
  divide(0, Piece(box_), std::nullopt, 0);
  work_left = work_left_;
  return work_left >= 0 ? std::optional(coarsest_) : std::nullopt;
}

void Dissector::divide(std::size_t term, Piece const& piece, std::optional<Cut> const& cut,
                       int depth) {
  work_left_ = depth > deepest_cut ? -1 : work_left_ - work_of_piece - formula_.terms[term].size;
  if (work_left_ < 0 || piece.corners().empty()) return;
  std::size_t const reduced = formula_.terms.size();
  formula_.reduce(term, piece, cut);
  if (Filling const* const filling = formula_.filling(reduced)) {
    if (!(*visit_)(piece, *filling)) work_left_ = -1;
  } else if (auto const plane = flat_cut(reduced, piece)) {
    split(reduced, piece, {*plane}, depth);
  } else {
    follow_curves(reduced, piece, depth);
  }
  formula_.terms.resize(reduced);
}

/// What the cut clears holds above it.
void Dissector::split(std::size_t term, Piece const& piece, Cut const& cut, int depth) {
  double const tolerance = view_.solids.push / 4;
  divide(term, piece.below(cut.plane, tolerance), Cut{cut.plane}, depth + 1);
  Plane const other = flipped(cut.plane);
  divide(term, piece.below(other, tolerance), Cut{other, cut.cleared}, depth + 1);
}

std::optional<Plane> Dissector::flat_cut(std::size_t term, Piece const& piece) const {
  std::span const terms = std::span(formula_.terms).subspan(term);
  // Neighbours in the list tend to be so in space, so the middle one parts them evenly.
  auto const planes = std::ranges::count(terms, Term::Kind::plane, &Term::kind);
  std::vector<Facet const*> facets;
  for (std::ptrdiff_t seen = 0; Term const& each : terms) {
    if (each.kind == Term::Kind::plane && seen++ == planes / 2) return formula_.planes[each.index];
    if (each.kind == Term::Kind::facet) facets.push_back(&formula_.facets[each.index]);
  }
  if (facets.empty()) return std::nullopt;
  return part_facets(facets, piece).value_or(facets[facets.size() / 2]->plane);
}

/// A face that only nicks the box, or encloses little, must be followed more closely.
double Dissector::coarseness_of(Survey const& face) const {
  if (face.bend <= view_.solids.push) return 0;
  double const room = dot(abs(face.tangent.normal), 0.5 * box_.size());
  double const depth = room - math::abs(height_above(face.tangent, box_.centre()));
  return face.bend / math::min(math::max(depth, 1e-4 * room), face.girth);
}

/// All faces become planes in the same piece, so that the errors of a thin shell's two cancel.
void Dissector::follow_curves(std::size_t term, Piece const& piece, int depth) {
  std::size_t const end = formula_.terms.size();
  std::size_t const first_plane = formula_.planes.size();
  Survey worst;
  std::uint32_t worst_face = no_index;
  double coarseness = 0;
  for (std::size_t i = term; i < end; ++i) {
    Term const each = formula_.terms[i];
    if (each.kind != Term::Kind::curved) continue;
    Survey const face = survey(formula_.curved[each.index], piece);
    formula_.planes.push_back(face.tangent);
    if (!(coarseness_of(face) > coarseness)) continue;
    coarseness = coarseness_of(face);
    worst = face;
    worst_face = each.index;
  }
  if (coarseness <= allowed_) {
    coarsest_ = math::max(coarsest_, coarseness);
    auto plane = static_cast<std::uint32_t>(first_plane);
    for (Term& each : std::span(formula_.terms).subspan(term)) {
      if (each.kind == Term::Kind::curved) each = {Term::Kind::plane, each.negated, plane++};
    }
    divide(term, piece, std::nullopt, depth + 1);
  } else if (worst.reach > worst.girth && worst.rise < worst.girth / 4 &&
             worst.girth > 8 * view_.solids.push) {
    // Closes in on a wire or a bead.
    Plane const clear{worst.tangent.normal, worst.tangent.offset + worst.girth / 2};
    split(term, piece, {clear, worst_face}, depth);
  } else {
    Interval const extent = piece.heights_above({worst.across, 0});
    split(term, piece, {{worst.across, (extent.low + extent.high) / 2}}, depth);
  }
  formula_.planes.resize(first_plane);
}

}  // namespace shower::dissection
