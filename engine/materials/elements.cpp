#include "materials/elements.hpp"

#include <vector>

#include "core/units.hpp"
#include "materials/embedded.hpp"
#include "materials/text_table.hpp"

namespace shower {
namespace {

NaturalElement read_element(TextRow row) {
  return {.z = static_cast<int>(row.number()),
          .symbol = row.word(),
          .molar_mass = row.number(),
          .mean_excitation_energy = row.number() * units::eV};
}

}  // namespace

std::span<NaturalElement const> natural_elements() {
  static auto const elements = read_table(embedded::elements(), read_element);
  return elements;
}

}  // namespace shower
