#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

/// The words of titles, comments and columns' names.
namespace shower::tables {

/// A run of letters, or a number. Its views are of the text that it was found in.
struct Word {
  std::string text;  ///< In lower case, with a u for a mu.
  std::string_view typed;
  std::string_view gap;  ///< What stands between it and the word before.

  [[nodiscard]] bool is_number() const { return text[0] <= '9'; }
  [[nodiscard]] bool follows(std::string_view marks) const {
    return gap.find_first_of(marks) != gap.npos;
  }
};

/// Also parts words that are run together, as in `energyKeV`.
std::vector<Word> words_of(std::string_view text);

/// Whether a word is in a list, which spaces separate.
bool is_among(std::string_view word, std::string_view list);
bool has_any(std::span<Word const> words, std::string_view list);

/// Cuts a line into the names of `count` columns, each with its unit. If no separator gives so
/// many, it is cut at them all.
std::vector<std::string> split_names(std::string_view text, std::size_t count);

}  // namespace shower::tables
