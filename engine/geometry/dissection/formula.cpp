#include "geometry/dissection/formula.hpp"

#include <algorithm>

#include "geometry/solids/mesh.hpp"
#include "geometry/solids/polytope.hpp"

namespace shower::dissection {
namespace {

class Reducer {
 public:
  Reducer(Formula& formula, Piece const& piece, std::optional<Cut> const& cut)
      : formula_(formula), piece_(piece), cut_(cut), tolerance_(formula.solids.push) {}

  Truth reduce(std::size_t from) {
    Term const term = formula_.terms[from];
    std::size_t const to = formula_.open(term.kind, term.negated, term.index);
    Truth const truth = judge(term, from, to);
    if (truth == Truth::in_part || (truth == Truth::yes && term.kind == Term::Kind::volume)) {
      formula_.close(to);
      return truth;
    }
    bool const negated = formula_.terms[to].negated;
    formula_.terms.resize(to);
    return (truth == Truth::yes) != negated ? Truth::yes : Truth::no;
  }

 private:
  /// Before any negation.
  Truth judge(Term const& term, std::size_t from, std::size_t to) {
    switch (term.kind) {
      case Term::Kind::plane:
        return side_of(piece_.heights_above(formula_.planes[term.index]));
      case Term::Kind::curved:
        if (cut_ && cut_->cleared == term.index) return Truth::no;
        return side_of(survey(formula_.curved[term.index], piece_).heights);
      case Term::Kind::facet:
        return may_cut(formula_.facets[term.index]) ? Truth::in_part : Truth::no;
      case Term::Kind::volume:
        return judge_volume(from);
      default:
        return judge_parts(term, from, to);
    }
  }

  /// Faces that coincide but for rounding leave nothing between them.
  [[nodiscard]] Truth side_of(Interval heights) const {
    if (heights.low < -tolerance_ && heights.high > tolerance_) return Truth::in_part;
    return heights.low + heights.high < 0 ? Truth::yes : Truth::no;
  }

  [[nodiscard]] bool may_cut(Facet const& facet) const {
    auto const is_cut_off = [&](Vec3d corner) { return height_above(cut_->plane, corner) >= 0; };
    if (cut_ && std::ranges::all_of(facet.corners, is_cut_off)) return false;
    if (side_of(piece_.heights_above(facet.plane)) != Truth::in_part) return false;
    for (int i = 0; i < 3; ++i) {
      Vec3d const outwards =
          cross(facet.corners[(i + 1) % 3] - facet.corners[i], facet.plane.normal);
      if (piece_.heights_above({outwards, dot(outwards, facet.corners[i])}).low > 0) return false;
    }
    return true;
  }

  Truth judge_parts(Term const& term, std::size_t from, std::size_t to) {
    for (std::size_t part = from + 1; part < from + term.size; part += formula_.terms[part].size) {
      Truth const truth = reduce(part);
      if (term.kind == Term::Kind::all && truth == Truth::no) return truth;
      if (truth != Truth::yes) continue;
      if (term.kind == Term::Kind::any) return truth;
      if (term.kind == Term::Kind::odd) formula_.terms[to].negated = !formula_.terms[to].negated;
    }
    if (formula_.terms.size() > to + 1) return Truth::in_part;
    if (term.kind != Term::Kind::mesh) return term.kind == Term::Kind::all ? Truth::yes : Truth::no;
    auto const& [root, frame] = formula_.meshes[term.index];
    SolidsView const& solids = formula_.solids;
    return mesh_contains(solids, solids.mesh_nodes[root], frame(piece_.middle())) ? Truth::yes
                                                                                  : Truth::no;
  }

  Truth judge_volume(std::size_t from) {
    std::size_t const end = from + formula_.terms[from].size;
    std::size_t part = from + 1;
    Truth const truth = reduce(part);
    if (truth == Truth::no) return truth;
    if (truth == Truth::yes) formula_.open(Term::Kind::all);
    do {
      part += formula_.terms[part].size;
    } while (part < end && reduce(part) != Truth::yes);
    return truth;
  }

  Formula& formula_;
  Piece const& piece_;
  std::optional<Cut> const& cut_;
  double tolerance_;
};

}  // namespace

Truth Formula::reduce(std::size_t term, Piece const& piece, std::optional<Cut> const& cut) {
  return Reducer(*this, piece, cut).reduce(term);
}

Filling const* Formula::filling(std::size_t first) const {
  Filling const* deepest = nullptr;
  for (std::size_t i = first; i < terms.size(); ++i) {
    if (terms[i].kind < Term::Kind::all) return nullptr;
    if (terms[i].kind == Term::Kind::volume) deepest = &fillings[terms[i].index];
  }
  return deepest;
}

}  // namespace shower::dissection
