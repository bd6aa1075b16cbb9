#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "materials/material.hpp"

namespace shower {

inline constexpr int max_atomic_number = 100;

/// Every predefined material.
std::span<MaterialRecipe const> nist_materials();

/// A predefined material by its Geant4 name, such as `G4_lAr`.
std::optional<MaterialRecipe> find_nist_material(std::string_view name);

/// An element of natural abundance by its symbol, such as `Fe`, with a mass fraction of 1.
std::optional<Ingredient> find_nist_element(std::string_view symbol);

}  // namespace shower
