#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "io/gdml/catalog.hpp"
#include "io/gdml/defines.hpp"
#include "materials/material.hpp"

namespace shower::gdml {

/// The `<materials>` sections, and the predefined elements and materials that a file names.
class Materials {
 public:
  explicit Materials(Defines& defines)
      : defines_(defines), isotopes_(defines), elements_(defines), materials_(defines) {}

  void read(Element element);

  /// The index of the material that the `ref` attribute names.
  std::size_t resolve(Element reference);

  /// Makes a material that is in use.
  [[nodiscard]] Material make(std::size_t index) const;
  /// Makes one by its name, which may be NIST's. `asker` begins the message if there is none.
  [[nodiscard]] Material make(std::string_view name, std::string_view asker) const;

 private:
  /// Where mass fractions do not add up to 1.
  struct Imbalance {
    Element source;
    double sum = 0;
  };

  struct Definition {
    Element source;
    MaterialRecipe recipe;
    std::optional<Imbalance> imbalance;         ///< Its own, or that of a material in it.
    std::optional<double> stated_molar_mass{};  ///< Of a material that is given by its Z.
  };

  Ingredient read_atom(Element element);
  Ingredient read_element(Element element);
  Definition read_material(Element element);
  void read_composites(std::vector<Element> const& parts, Definition& material);
  void read_fractions(std::vector<Element> const& parts, Definition& material);
  double measure(Element element, Dimension dimension, double default_unit, double engine_unit);
  double amount(Element part);
  [[nodiscard]] std::optional<Ingredient> find_element(Element reference) const;

  Defines& defines_;
  Catalog<Ingredient> isotopes_;
  Catalog<Ingredient> elements_;
  Catalog<Definition> materials_;
  NameMap<std::size_t> by_short_name_;
};

}  // namespace shower::gdml
