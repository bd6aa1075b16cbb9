#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "io/gdml/catalog.hpp"
#include "io/gdml/loose_names.hpp"
#include "io/gdml/options.hpp"
#include "io/gdml/values/defines.hpp"
#include "materials/material.hpp"

namespace shower::gdml {

/// The `<materials>` sections, and the predefined elements and materials that a file names.
class Materials {
 public:
  Materials(Defines& defines, GdmlUse use)
      : defines_(defines), use_(use), isotopes_(defines), elements_(defines), materials_(defines) {}

  void read(Element element);

  /// The index of the material that the `ref` attribute names.
  std::size_t resolve(Element reference);

  /// For a volume that names none: a vacuum if only shapes matter, and otherwise a fault.
  std::size_t absent(Element volume);

  /// Makes a material that is in use.
  [[nodiscard]] Material make(std::size_t index) const;
  /// Makes one by its name, which may be NIST's. `asker` begins the message if there is none.
  [[nodiscard]] Material make(std::string_view name, std::string_view asker) const;

 private:
  /// An isotope or an element. The Z of an element that stands for a mixture is not whole.
  struct Atom {
    double z = 0;
    double molar_mass = 0;
  };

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

  Atom read_atom(Element element);
  Atom read_isotope(Element element);
  Atom read_element(Element element);
  Definition read_material(Element element);
  void read_composites(std::vector<Element> const& parts, Definition& material);
  void read_fractions(std::vector<Element> const& parts, Definition& material);
  double measure(Element element, Dimension dimension, double default_unit, double engine_unit);
  static void mix_atom(Element part, Atom atom, double weight, std::vector<Ingredient>& mixture);
  double amount(Element part);
  [[nodiscard]] std::optional<Atom> find_element(Element reference) const;

  Defines& defines_;
  GdmlUse use_;
  Catalog<Atom> isotopes_;
  Catalog<Atom> elements_;
  Catalog<Definition> materials_;
  LooseNames<std::size_t> isotope_names_;
  LooseNames<std::size_t> element_names_;
  LooseNames<std::size_t> material_names_;
  std::optional<std::size_t> vacuum_;
};

}  // namespace shower::gdml
