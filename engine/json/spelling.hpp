#pragma once

#include <span>
#include <string_view>

namespace shower {

/// The letters to add, drop or change, ignoring their case.
std::size_t edit_distance(std::string_view word, std::string_view other);

/// The known word that the fewest edits separate from `word`, ignoring letter case.
std::string_view nearest_word(std::string_view word, std::span<std::string_view const> known);

}  // namespace shower
