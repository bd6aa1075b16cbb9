#include "geometry/solids/boolean_compiler.hpp"

#include <algorithm>
#include <optional>

#include "core/error.hpp"
#include "geometry/tree/bvh_builder.hpp"

namespace shower {
namespace {

using StepKind = BooleanStep::Kind;
using Mode = BooleanStep::Mode;

/// A solid as it occurs within the boolean.
struct Use {
  std::size_t solid = 0;
  bool complement = false;
  model::Transform transform;  ///< To the boolean's frame. It may also scale.
  Matrix3<double> normal_matrix;
  double least_scale = 1;
  bool scaled = false;

  [[nodiscard]] Use of(model::Operand const& operand, bool subtracted) const {
    auto const& [rotation, translation] = operand.transform;
    Vec3d const scale = operand.scale;
    return {operand.solid,
            complement != subtracted,
            {transform.rotation * rotation * scaling(scale),
             transform.rotation * translation + transform.translation},
            normal_matrix * rotation * scaling({1 / scale.x, 1 / scale.y, 1 / scale.z}),
            least_scale * -max_component(-abs(scale)),
            scaled || abs(scale) != Vec3d{1, 1, 1}};
  }
};

/// A primitive, or the union or intersection of two or more terms.
struct Term {
  bool complement = false;  ///< It holds all that lies outside `bounds`, and not none of it.
  Bounds bounds;
  std::uint32_t operand = no_index;
  Mode mode = Mode::assign;
  std::vector<Term> terms;
  int stack = 0;  ///< The places that it needs.
};

class Compiler {
 public:
  Compiler(SolidLists const& solids, std::vector<BooleanStep>& steps,
           std::vector<Operand>& operands)
      : solids_(solids), steps_(steps), operands_(operands) {}

  void compile(std::size_t index) {
    Use whole;
    whole.solid = index;
    Term const root = make_term(whole);
    root.terms.empty() ? emit(root, Mode::assign) : emit_terms(root);
  }

 private:
  /// Looks through compounds of one part.
  [[nodiscard]] Use unwrapped(Use use) const {
    while (true) {
      auto const* compound = std::get_if<model::Compound>(&solids_.models[use.solid].shape);
      if (compound == nullptr || compound->parts.size() > 1) return use;
      use = use.of(compound->parts.front(), false);
    }
  }

  /// None for a primitive. De Morgan: under a complement, union and intersection change places.
  [[nodiscard]] std::optional<Mode> mode_of(Use const& use) const {
    if (solids_.stored[use.solid].kind != SolidKind::boolean) return std::nullopt;
    auto const* boolean = std::get_if<model::Boolean>(&solids_.models[use.solid].shape);
    bool const unite = boolean == nullptr || boolean->operation == model::Operation::unite;
    return unite != use.complement ? Mode::unite : Mode::intersect;
  }

  Term make_primitive(Use const& use) {
    Term term;
    term.complement = use.complement;
    term.bounds = solids_.bounds[use.solid].transformed(use.transform);
    term.operand = static_cast<std::uint32_t>(operands_.size());
    operands_.push_back({solids_.stored[use.solid], use.normal_matrix, use.transform.translation,
                         use.least_scale, use.scaled});
    return term;
  }

  Term make_term(Use const& wrapped) {
    std::vector<Use> pending{unwrapped(wrapped)};
    std::optional<Mode> const mode = mode_of(pending.front());
    if (!mode) return make_primitive(pending.front());
    Term term;
    term.mode = *mode;
    while (!pending.empty()) {
      Use const use = unwrapped(pending.back());
      pending.pop_back();
      if (mode_of(use) != mode) {
        term.terms.push_back(make_term(use));
        continue;
      }
      model::Shape const& shape = solids_.models[use.solid].shape;
      auto const* boolean = std::get_if<model::Boolean>(&shape);
      model::for_each_operand(shape, [&](model::Operand const& operand) {
        bool const subtracted = boolean != nullptr && &operand == &boolean->second &&
                                boolean->operation == model::Operation::subtract;
        pending.push_back(use.of(operand, subtracted));
      });
    }
    std::reverse(term.terms.begin(), term.terms.end());
    arrange(term);
    return term;
  }

  /// A term of a union that is no complement, or a hole of an intersection, acts only in its box.
  static bool is_local(Term const& term, Mode mode) {
    return term.complement == (mode == Mode::intersect);
  }

  /// Orders a list of terms, and finds its box. The deepest goes first, where it needs no stack.
  static void arrange(Term& list) {
    auto const urgency = [&list](Term const& term) {
      return std::pair(term.terms.empty() ? 0 : term.stack + 1, !is_local(term, list.mode));
    };
    std::stable_sort(list.terms.begin(), list.terms.end(),
                     [&](Term const& a, Term const& b) { return urgency(a) > urgency(b); });
    list.stack = std::max(list.terms[0].stack, urgency(list.terms[1]).first);

    std::optional<Bounds> common;
    for (Term const& term : list.terms) {
      list.bounds.include(term.bounds);
      if (!is_local(term, list.mode))
        common = term.bounds.intersection(common.value_or(term.bounds));
    }
    list.complement = (list.mode == Mode::unite) == common.has_value();
    if (common) list.bounds = *common;
  }

  std::size_t add_step(StepKind kind, Mode mode, BvhNode const& box, bool complement,
                       std::uint32_t link = 0) {
    steps_.push_back({box.low, link, box.high, kind, mode, complement});
    return steps_.size() - 1;
  }

  void skip_to_here(std::size_t guard) {
    steps_[guard].link = static_cast<std::uint32_t>(steps_.size() - guard - 1);
  }

  void emit(Term const& term, Mode mode) {
    BvhNode const box = rounded_outwards(term.bounds);
    if (term.terms.empty()) {
      add_step(StepKind::operand, mode, box, term.complement, term.operand);
      return;
    }
    bool const saves = mode != Mode::assign;
    std::size_t const guard =
        add_step(saves ? StepKind::open : StepKind::guard, mode, box, term.complement);
    emit_terms(term);
    if (saves) add_step(StepKind::close, mode, box, term.complement);
    skip_to_here(guard);
  }

  void emit_terms(Term const& list) {
    emit(list.terms.front(), Mode::assign);
    std::vector<BvhItem> local;
    for (std::uint32_t i = 1; i < list.terms.size(); ++i) {
      if (is_local(list.terms[i], list.mode)) {
        local.push_back({list.terms[i].bounds, i});
      } else {
        emit(list.terms[i], list.mode);
      }
    }
    if (local.empty()) return;
    std::vector<BvhNode> nodes;
    std::uint32_t const root = build_bvh(local, nodes);
    emit_tree(list, nodes, root);
  }

  void emit_tree(Term const& list, std::vector<BvhNode> const& nodes, std::uint32_t link) {
    if ((link & bvh_leaf) != 0) return emit(list.terms[link & ~bvh_leaf], list.mode);
    for (BvhNode const& node : {nodes[link], nodes[link + 1]}) {
      // A guard costs as much as the test of one term's own box, so a pair gains nothing by it.
      bool const few = (node.link & bvh_leaf) != 0 ||
                       (nodes[node.link].link & nodes[node.link + 1].link & bvh_leaf) != 0;
      std::size_t const guard =
          few ? 0 : add_step(StepKind::guard, list.mode, node, list.mode == Mode::intersect);
      emit_tree(list, nodes, node.link);
      if (!few) skip_to_here(guard);
    }
  }

  SolidLists const& solids_;
  std::vector<BooleanStep>& steps_;
  std::vector<Operand>& operands_;
};

}  // namespace

void compile_boolean(SolidLists const& solids, std::size_t index, std::vector<BooleanStep>& steps,
                     std::vector<Operand>& operands) {
  constexpr std::size_t max_operands = 2'000'000;
  Compiler(solids, steps, operands).compile(index);
  if (operands.size() > max_operands) {
    throw InputError("solid '{}' takes the boolean solids past {} operands in all",
                     solids.models[index].name, max_operands);
  }
}

}  // namespace shower
