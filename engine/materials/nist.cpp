#include "materials/nist.hpp"

#include <algorithm>

#include "core/units.hpp"
#include "materials/elements.hpp"
#include "materials/embedded.hpp"
#include "materials/text_table.hpp"

namespace shower {
namespace {

Phase phase_named(std::string_view name) {
  if (name == "gas") return Phase::gas;
  return name == "liquid" ? Phase::liquid : Phase::solid;
}

MaterialRecipe read_recipe(TextRow row) {
  MaterialRecipe recipe;
  recipe.name = row.word();
  recipe.phase = phase_named(row.word());
  recipe.density = row.number();
  recipe.temperature = row.number();
  recipe.pressure = row.number();
  if (!row.skip("-")) recipe.mean_excitation_energy = row.number() * units::eV;
  while (!row.empty()) {
    Ingredient ingredient = find_nist_element(row.word()).value();
    ingredient.mass_fraction = row.number();
    recipe.ingredients.push_back(ingredient);
  }
  return recipe;
}

}  // namespace

std::span<MaterialRecipe const> nist_materials() {
  static auto const recipes = read_table(embedded::nist_materials(), read_recipe);
  return recipes;
}

std::optional<MaterialRecipe> find_nist_material(std::string_view name) {
  auto const recipes = nist_materials();
  auto const recipe = std::ranges::find(recipes, name, &MaterialRecipe::name);
  if (recipe == recipes.end()) return std::nullopt;
  return *recipe;
}

std::optional<Ingredient> find_nist_element(std::string_view symbol) {
  auto const elements = natural_elements();
  auto const element = std::ranges::find(elements, symbol, &NaturalElement::symbol);
  if (element == elements.end()) return std::nullopt;
  return Ingredient{.z = element->z, .molar_mass = element->molar_mass, .mass_fraction = 1};
}

}  // namespace shower
