#include "json/spelling.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace shower {
/// Levenshtein's distance, one row of the table at a time.
std::size_t edit_distance(std::string_view word, std::string_view other) {
  std::vector<std::size_t> row(other.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (unsigned char const letter : word) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      bool const differs = std::tolower(letter) != std::tolower(other[j - 1]);
      std::size_t const best = std::min({diagonal + differs, row[j] + 1, row[j - 1] + 1});
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row.back();
}

std::string_view nearest_word(std::string_view word, std::span<std::string_view const> known) {
  return std::ranges::min(known, {}, [&](auto other) { return edit_distance(word, other); });
}

}  // namespace shower
