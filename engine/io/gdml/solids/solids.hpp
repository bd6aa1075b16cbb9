#pragma once

#include <cstddef>

#include "geometry/model.hpp"
#include "io/gdml/catalog.hpp"
#include "io/gdml/options.hpp"
#include "io/gdml/values/defines.hpp"

namespace shower::gdml {

/// The `<solids>` sections. The operands of a boolean are indices into this list.
class Solids {
 public:
  Solids(Defines& defines, GdmlUse use) : defines_(defines), use_(use), solids_(defines) {}

  void read(Element element);

  /// Adds the solid of a slice or of a parameterised copy, which no reference can name.
  std::size_t add(Element source, model::Shape shape);

  [[nodiscard]] std::size_t resolve(Element reference) const {
    return solids_.resolve(reference, "solid");
  }
  model::Solid const& operator[](std::size_t index) const { return solids_[index].solid; }
  /// The primitives of a boolean, and 0 for a primitive.
  [[nodiscard]] std::size_t operands(std::size_t index) const {
    return solids_[index].depth > 0 ? solids_[index].primitives : 0;
  }
  /// The element that defines one, even if it is faulty.
  [[nodiscard]] std::string_view tag(std::size_t index) const { return tags_[index]; }
  [[nodiscard]] std::size_t size() const { return solids_.size(); }

 private:
  /// Of an operand.
  struct Move {
    model::Transform transform;
    Vec3d angles{0, 0, 0};
  };

  struct Definition {
    model::Solid solid;
    std::size_t depth = 0;       ///< Of booleans within booleans.
    std::size_t primitives = 1;  ///< Each counted as often as it is used.
  };

  [[nodiscard]] Definition measure(Element element, model::Solid solid) const;
  model::Solid read_solid(Element element);
  model::Shape read_shape(Element element);
  model::Boolean read_boolean(Element element, model::Operation operation);
  model::Compound read_multi_union(Element element);
  model::Compound read_scaled(Element element);
  model::Compound read_reflected(Element element);
  /// Returns false unless the element's tag is `prefix` and that of a position or a rotation.
  bool read_move(Element element, std::string_view prefix, Move& move);

  Defines& defines_;
  GdmlUse use_;
  Catalog<Definition> solids_;
  std::vector<std::string_view> tags_;
};

}  // namespace shower::gdml
