#include "io/gdml/materials.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/gdml/limits.hpp"
#include "io/spelling.hpp"
#include "materials/elements.hpp"
#include "materials/nist.hpp"

namespace shower::gdml {
namespace {

/// Geant4's threshold for its own warning.
constexpr double fraction_tolerance = 1e-3;
/// Files round their molar masses.
constexpr double molar_mass_tolerance = 0.01;

Phase read_phase(Element element) {
  std::string_view const state = element.attribute("state").value_or("unknown");
  if (state == "solid") return Phase::solid;
  if (state == "liquid") return Phase::liquid;
  if (state == "gas") return Phase::gas;
  if (state != "unknown" && state != "undefined") {
    element.fail("state=\"{}\" is not one of solid, liquid, gas, unknown", state);
  }
  return Phase::unstated;
}

/// Adds `weight` of an element, joining it to the same element from another part.
void mix(Element part, Ingredient ingredient, double weight, std::vector<Ingredient>& mixture) {
  if (weight == 0) return;
  auto const same = std::ranges::find_if(mixture, [&](Ingredient const& other) {
    return other.z == ingredient.z && other.molar_mass == ingredient.molar_mass;
  });
  if (same != mixture.end()) {
    same->mass_fraction += weight;
  } else if (mixture.size() < max_ingredients) {
    mixture.push_back({ingredient.z, ingredient.molar_mass, weight});
  } else {
    part.fail("the material has more than the limit of {} elements", max_ingredients);
  }
}

/// Scales the mass fractions to a sum of 1, and gives the sum that they had.
double normalize(Element source, std::vector<Ingredient>& mixture) {
  double sum = 0;
  for (Ingredient const& ingredient : mixture) sum += ingredient.mass_fraction;
  if (!std::isnormal(sum)) source.fail("the amounts of its parts add up to {}", sum);
  for (Ingredient& ingredient : mixture) ingredient.mass_fraction /= sum;
  return sum;
}

}  // namespace

void Materials::read(Element element) {
  std::string_view const tag = element.tag();
  if (tag == "isotope") {
    isotopes_.add(element, [&] { return read_atom(element); });
  } else if (tag == "element") {
    elements_.add(element, [&] { return read_element(element); });
  } else if (tag == "material") {
    std::size_t const index =
        materials_.add_unnamed(element, [&] { return read_material(element); });
    std::string const name = defines_.name(element, "name");
    auto const [first, is_new] = by_short_name_.try_emplace(without_address(name), index);
    if (!is_new && first->first != name) {
      element.warn(
          fmt::format("as in Geant4, its name refers to the earlier '{:.200}'", first->first));
    }
  } else if (tag == "define") {
    defines_.read_section(element);
  } else {
    element.refuse();
  }
}

std::size_t Materials::resolve(Element reference) {
  std::string const name = defines_.name(reference, "ref");
  // Geant4 cuts the address off a material's name, and off a reference to it.
  std::string const short_name = without_address(name);
  if (auto const found = by_short_name_.find(short_name); found != by_short_name_.end()) {
    return found->second;
  }
  auto const recipe = find_nist_material(short_name);
  if (!recipe) {
    reference.fail("'{}' is neither defined before this line nor one of Geant4's NIST names", name);
  }
  return by_short_name_[short_name] = materials_.add_unnamed(reference, [&] {
    return Definition{reference, *recipe, std::nullopt};
  });
}

Material Materials::make(std::size_t index) const {
  auto const& [source, recipe, imbalance, stated_molar_mass] = materials_[index];
  if (imbalance) {
    imbalance->source.warn(
        fmt::format("the mass fractions add up to {:g}, and are scaled to 1", imbalance->sum));
  }
  if (double const used = recipe.ingredients.front().molar_mass;
      math::abs(stated_molar_mass.value_or(used) / used - 1) > molar_mass_tolerance) {
    source.warn(fmt::format(
        "as in Geant4, it has the natural molar mass of its Z, {:.4g} and not {:.4g}; for another, "
        "make it of an <element>",
        used, *stated_molar_mass));
  }
  if (recipe.density == 0) source.warn("it has no density <D>, or one of 0, and is a vacuum");
  try {
    return make_material(recipe);
  } catch (InputError const& error) {
    source.fail("{}", error.what());
  }
}

Material Materials::make(std::string_view name, std::string_view asker) const {
  std::string const short_name = without_address(name);
  if (auto const found = by_short_name_.find(short_name); found != by_short_name_.end()) {
    return make(found->second);
  }
  if (auto const recipe = find_nist_material(short_name)) return make_material(*recipe);
  std::vector<std::string_view> known;
  for (auto const& [defined, index] : by_short_name_) known.push_back(defined);
  std::ranges::sort(known);
  for (MaterialRecipe const& recipe : nist_materials()) known.push_back(recipe.name);
  constexpr std::size_t longest = 80;
  throw InputError(
      "{}: '{:.80}' is neither a material of the geometry nor one of Geant4's NIST names; did you "
      "mean '{}'?",
      asker, name, nearest_word(name.substr(0, longest), known));
}

/// An isotope, element or material that is given by `Z` and `<atom>`.
Ingredient Materials::read_atom(Element element) {
  double const stated = defines_.number(element, "Z");
  double const z = std::round(stated);
  if (z < 1 || z > max_atomic_number) {
    element.fail("Z is {:g}, but must be a whole number from 1 to {}", stated, max_atomic_number);
  }
  if (math::abs(z - stated) > 1e-6) {
    element.warn(fmt::format("Z is {:g}, and is rounded as by Geant4", stated));
  }
  double molar_mass = 0;
  for (Element const child : element.children()) {
    if (child.tag() == "atom" || child.tag() == "atomref") {
      molar_mass = measure(child, Dimension::molar_mass, geant4::gram, geant4::gram);
    }
  }
  if (molar_mass <= 0) element.fail("it needs an <atom> with a molar mass above 0");
  return {static_cast<int>(z), molar_mass, 1};
}

Ingredient Materials::read_element(Element element) {
  Ingredient mean{0, 0, 1};
  double abundance = 0;
  for (Element const child : element.children()) {
    if (child.tag() != "fraction") continue;
    Ingredient const& isotope = isotopes_[isotopes_.resolve(child, "isotope")];
    if (mean.z != 0 && isotope.z != mean.z) child.fail("the isotopes differ in Z");
    double const share = amount(child);
    mean.z = isotope.z;
    mean.molar_mass += share * isotope.molar_mass;
    abundance += share;
  }
  if (mean.z == 0) return read_atom(element);
  if (abundance == 0) element.fail("the abundances of its isotopes add up to 0");
  mean.molar_mass /= abundance;
  return mean;
}

Materials::Definition Materials::read_material(Element element) {
  Definition material{element, {}, std::nullopt};
  MaterialRecipe& recipe = material.recipe;
  recipe.name = without_address(defines_.name(element, "name"));
  recipe.phase = read_phase(element);

  std::vector<Element> fractions;
  std::vector<Element> composites;
  for (Element const child : element.children()) {
    std::string_view tag = child.tag();
    if (tag.ends_with("ref")) tag.remove_suffix(3);
    if (tag == "D") {
      recipe.density =
          measure(child, Dimension::density, geant4::gram_per_cm3, geant4::gram_per_cm3);
    } else if (tag == "T") {
      recipe.temperature = measure(child, Dimension::temperature, 1, 1);
    } else if (tag == "P") {
      recipe.pressure = measure(child, Dimension::pressure, geant4::pascal, geant4::atmosphere);
    } else if (tag == "MEE") {
      recipe.mean_excitation_energy = measure(child, Dimension::energy, geant4::eV, 1);
    } else if (tag == "fraction") {
      fractions.push_back(child);
    } else if (tag == "composite") {
      composites.push_back(child);
    } else if (tag != "atom" && tag != "property" && tag != "RL" && tag != "AL" && tag != "NIL") {
      child.refuse();
    }
  }

  if (fractions.empty() && composites.empty()) {
    Ingredient atom = read_atom(element);
    material.stated_molar_mass =
        std::exchange(atom.molar_mass, natural_elements()[atom.z - 1].molar_mass);
    recipe.ingredients = {atom};
  } else if (fractions.empty()) {
    read_composites(composites, material);
  } else if (composites.empty()) {
    read_fractions(fractions, material);
  } else {
    element.fail("it mixes <fraction> and <composite>; use one of them");
  }
  return material;
}

void Materials::read_composites(std::vector<Element> const& parts, Definition& material) {
  for (Element const part : parts) {
    auto const element = find_element(part);
    if (!element) part.fail("no element '{}' is defined before this line", part.required("ref"));
    mix(part, *element, amount(part) * element->molar_mass, material.recipe.ingredients);
  }
  normalize(material.source, material.recipe.ingredients);
}

void Materials::read_fractions(std::vector<Element> const& parts, Definition& material) {
  std::vector<Ingredient>& mixture = material.recipe.ingredients;
  for (Element const part : parts) {
    double const fraction = amount(part);
    if (auto const element = find_element(part)) {
      mix(part, *element, fraction, mixture);
      continue;
    }
    Definition const& inner = materials_[resolve(part)];
    part.spend(Resource::xml_items, static_cast<double>(inner.recipe.ingredients.size()));
    if (inner.imbalance) material.imbalance = inner.imbalance;
    for (Ingredient const& ingredient : inner.recipe.ingredients) {
      mix(part, ingredient, fraction * ingredient.mass_fraction, mixture);
    }
  }
  double const sum = normalize(material.source, mixture);
  if (math::abs(sum - 1) > fraction_tolerance) material.imbalance = {material.source, sum};
}

/// An element such as `<D>` or `<Dref>`, as a multiple of `engine_unit`.
double Materials::measure(Element element, Dimension dimension, double default_unit,
                          double engine_unit) {
  if (element.tag().ends_with("ref")) return defines_.quantity(element) / engine_unit;
  element.expect_attributes({"value", "unit", "type"});
  return defines_.number(element, "value") *
         (Defines::unit(element, "unit", dimension, default_unit) / engine_unit);
}

double Materials::amount(Element part) {
  double const n = defines_.number(part, "n", -1);
  if (n < 0) part.fail("it needs an amount n of 0 or more");
  return n;
}

std::optional<Ingredient> Materials::find_element(Element reference) const {
  std::string const name = defines_.name(reference, "ref");
  if (auto const index = elements_.find(name)) return elements_[*index];
  return find_nist_element(name);
}

}  // namespace shower::gdml
