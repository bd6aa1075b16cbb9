#include "materials/elements.hpp"

#include <vector>

#include "core/units.hpp"
#include "materials/embedded.hpp"
#include "materials/text_table.hpp"

namespace shower {
namespace {

std::vector<NaturalElement> read_elements() {
  std::vector<NaturalElement> elements;
  for (TextRow row : text_rows(embedded::elements())) {
    elements.push_back({.z = static_cast<int>(row.number()),
                        .symbol = row.word(),
                        .molar_mass = row.number(),
                        .mean_excitation_energy = row.number() * units::eV});
  }
  return elements;
}

}  // namespace

std::span<NaturalElement const> natural_elements() {
  static std::vector<NaturalElement> const elements = read_elements();
  return elements;
}

}  // namespace shower
