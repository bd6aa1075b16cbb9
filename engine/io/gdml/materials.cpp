#include "io/gdml/materials.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/gdml/limits.hpp"
#include "json/spelling.hpp"
#include "materials/elements.hpp"
#include "materials/nist.hpp"

namespace shower::gdml {
namespace {

/// Geant4's threshold for its own warning.
constexpr double fraction_tolerance = 1e-3;
/// Files round their molar masses.
constexpr double molar_mass_tolerance = 0.01;
/// In g/cm^3. Below it, nobody minds what a vacuum is made of.
constexpr double thinnest_matter = 1e-10;

Phase read_phase(Element element) {
  std::string_view const state = element.attribute("state").value_or("unknown");
  if (state == "solid") return Phase::solid;
  if (state == "liquid") return Phase::liquid;
  if (state == "gas") return Phase::gas;
  if (state != "unknown" && state != "undefined") {
    element.warn("state=\"{}\" is not one of solid, liquid, gas; as by Geant4, it is ignored",
                 state);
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

/// In g/mol, from the liquid drop's binding energy (Weizsaecker, 1935), to 0.2% at worst.
double nuclide_mass(double z, double nucleons) {
  constexpr double hydrogen = 1.007825;
  constexpr double neutron = 1.008665;
  constexpr double mev_per_unit = 931.494;
  double const radius = math::pow(nucleons, 1.0 / 3);
  double const binding = 15.75 * nucleons - 17.8 * radius * radius - 0.711 * z * (z - 1) / radius -
                         23.7 * math::square(nucleons - 2 * z) / nucleons;
  return z * hydrogen + (nucleons - z) * neutron - math::max(binding, 0.0) / mev_per_unit;
}

}  // namespace

void Materials::read(Element element) {
  std::string_view const tag = element.tag();
  std::string const name = defines_.name(element, "name");
  if (tag == "isotope") {
    isotope_names_.add(name, isotopes_.add_unnamed(element, [&] { return read_isotope(element); }));
  } else if (tag == "element") {
    element_names_.add(name, elements_.add_unnamed(element, [&] { return read_element(element); }));
  } else if (tag == "material") {
    std::size_t const index =
        materials_.add_unnamed(element, [&] { return read_material(element); });
    if (!material_names_.add(name, index) && address_start(name) < name.size()) {
      element.warn("as in Geant4, its name refers to the earlier '{:.200}'", without_address(name));
    }
  } else if (tag == "define") {
    defines_.read_section(element);
  } else {
    element.refuse();
  }
}

std::size_t Materials::resolve(Element reference) {
  std::string const name = defines_.name(reference, "ref");
  if (auto const* const index = material_names_.find(name)) return *index;
  auto const recipe = find_nist_material(geant4_stem(name));
  if (!recipe) {
    reference.fail("'{}' is neither defined before this line nor one of Geant4's NIST names", name);
  }
  std::size_t const index = materials_.add_unnamed(reference, [&] {
    return Definition{reference, *recipe, std::nullopt};
  });
  material_names_.add(recipe->name, index);
  return index;
}

std::size_t Materials::absent(Element volume) {
  auto const read = [&] {
    if (use_ != GdmlUse::shapes) volume.fail("it needs a <materialref>");
    Definition vacuum{volume, find_nist_material("G4_Galactic").value(), std::nullopt};
    vacuum.recipe.name = "none";
    return vacuum;
  };
  if (use_ != GdmlUse::shapes) return materials_.add_unnamed(volume, read);
  volume.warn("it has no <materialref>, which a run needs");
  if (!vacuum_) vacuum_ = materials_.add_unnamed(volume, read);
  return *vacuum_;
}

Material Materials::make(std::size_t index) const {
  auto const& [source, recipe, imbalance, stated_molar_mass] = materials_[index];
  if (imbalance) {
    imbalance->source.warn("the mass fractions add up to {:g}, and are scaled to 1",
                           imbalance->sum);
  }
  if (double const used = recipe.ingredients.front().molar_mass;
      recipe.density > thinnest_matter &&
      math::abs(stated_molar_mass.value_or(used) / used - 1) > molar_mass_tolerance) {
    source.warn(
        "as in Geant4, it has the natural molar mass of its Z, {:.4g} and not {:.4g}; for another, "
        "make it of an <element>",
        used, *stated_molar_mass);
  }
  if (recipe.density == 0) source.warn("it has no density <D>, or none above 0, and is a vacuum");
  try {
    return make_material(recipe);
  } catch (InputError const& error) {
    source.fail("{}", error.what());
  }
}

Material Materials::make(std::string_view name, std::string_view asker) const {
  if (auto const* const index = material_names_.find(name)) return make(*index);
  if (auto const recipe = find_nist_material(geant4_stem(name))) return make_material(*recipe);
  std::vector<std::string_view> known;
  for (auto const& [defined, index] : material_names_.all()) known.push_back(defined);
  std::ranges::sort(known);
  for (MaterialRecipe const& recipe : nist_materials()) known.push_back(recipe.name);
  constexpr std::size_t longest = 80;
  throw InputError(
      "{}: '{:.80}' is neither a material of the geometry nor one of Geant4's NIST names; did you "
      "mean '{}'?",
      asker, name, nearest_word(name.substr(0, longest), known));
}

/// An isotope, element or material that is given by `Z` and `<atom>`.
Materials::Atom Materials::read_atom(Element element) {
  double z = defines_.number(element, "Z");
  if (math::abs(z - std::round(z)) <= 1e-6) z = std::round(z);
  if (z < 0.5 || (z > max_atomic_number && use_ != GdmlUse::geant4)) {
    element.fail("Z is {:g}, but must be from 1 to {}", z, max_atomic_number);
  }
  // Where Geant4 alone transports, only the density is used.
  Atom atom{std::clamp<double>(z, 1, max_atomic_number), 0};
  for (Element const child : element.children()) {
    if (child.tag() == "atom" || child.tag() == "atomref") {
      atom.molar_mass = measure(child, Dimension::molar_mass, geant4::gram, geant4::gram);
    }
  }
  return atom;
}

Materials::Atom Materials::read_isotope(Element element) {
  Atom atom = read_atom(element);
  if (atom.molar_mass > 0) return atom;
  int const nucleons = defines_.integer(element, "N");
  if (nucleons < atom.z) element.fail("it needs an <atom> with a molar mass above 0, or an N");
  return {atom.z, nuclide_mass(atom.z, nucleons)};
}

Materials::Atom Materials::read_element(Element element) {
  Atom mean;
  double abundance = 0;
  for (Element const child : element.children()) {
    if (child.tag() != "fraction") continue;
    std::string const name = defines_.name(child, "ref");
    auto const* const index = isotope_names_.find(name);
    if (index == nullptr) child.fail("no isotope '{}' is defined before this line", name);
    Atom const& isotope = isotopes_[*index];
    if (mean.z != 0 && isotope.z != mean.z) child.fail("the isotopes differ in Z");
    double const share = amount(child);
    mean.z = isotope.z;
    mean.molar_mass += share * isotope.molar_mass;
    abundance += share;
  }
  if (mean.z == 0) {
    Atom const atom = read_atom(element);
    if (atom.molar_mass <= 0) element.fail("it needs an <atom> with a molar mass above 0");
    return atom;
  }
  if (abundance == 0) element.fail("the abundances of its isotopes add up to 0");
  mean.molar_mass /= abundance;
  return mean;
}

void Materials::mix_atom(Element part, Atom atom, double weight, std::vector<Ingredient>& mixture) {
  for (auto const [z, molar_mass, share] : share_between_elements(atom.z, atom.molar_mass, weight))
    mix(part, {z, molar_mass}, share, mixture);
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
      recipe.density = math::max(
          0.0, measure(child, Dimension::density, geant4::gram_per_cm3, geant4::gram_per_cm3));
    } else if (tag == "T") {
      // It and the pressure only shift a gas's density effect. Converters write 0 for none.
      double const kelvin = measure(child, Dimension::temperature, 1, 1);
      if (kelvin > 0) recipe.temperature = kelvin;
    } else if (tag == "P") {
      double const pressure =
          measure(child, Dimension::pressure, geant4::pascal, geant4::atmosphere);
      if (pressure > 0) recipe.pressure = pressure;
    } else if (tag == "MEE") {
      recipe.mean_excitation_energy =
          math::max(0.0, measure(child, Dimension::energy, geant4::eV, 1));
    } else if (tag == "fraction") {
      fractions.push_back(child);
    } else if (tag == "composite") {
      composites.push_back(child);
    } else if (tag != "atom" && tag != "property" && tag != "RL" && tag != "AL" && tag != "NIL") {
      child.ignore();
    }
  }

  if (fractions.empty() && composites.empty()) {
    Atom const atom = read_atom(element);
    auto const z = static_cast<int>(std::nearbyint(atom.z));
    if (z != atom.z) element.warn("Z is {:g}, and is rounded as by Geant4", atom.z);
    if (atom.molar_mass > 0) material.stated_molar_mass = atom.molar_mass;
    recipe.ingredients = {{z, natural_elements()[z - 1].molar_mass, 1}};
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
    mix_atom(part, *element, amount(part) * element->molar_mass, material.recipe.ingredients);
  }
  normalize(material.source, material.recipe.ingredients);
}

void Materials::read_fractions(std::vector<Element> const& parts, Definition& material) {
  std::vector<Ingredient>& mixture = material.recipe.ingredients;
  for (Element const part : parts) {
    double const fraction = amount(part);
    if (auto const element = find_element(part)) {
      mix_atom(part, *element, fraction, mixture);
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
  if (!part.attribute("n")) part.warn("it has no amount n; as in Geant4, that is 0");
  double const n = defines_.number(part, "n");
  if (n < 0) part.fail("it needs an amount n of 0 or more");
  return n;
}

std::optional<Materials::Atom> Materials::find_element(Element reference) const {
  std::string const name = defines_.name(reference, "ref");
  if (auto const* const index = element_names_.find(name)) return elements_[*index];
  auto const natural = find_nist_element(trim(LooseNames<std::size_t>::key(name)));
  if (!natural) return std::nullopt;
  return Atom{static_cast<double>(natural->z), natural->molar_mass};
}

}  // namespace shower::gdml
