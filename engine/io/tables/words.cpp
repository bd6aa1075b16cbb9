#include "io/tables/words.hpp"

#include <algorithm>

#include "io/files/line_reader.hpp"
#include "io/tables/units.hpp"

namespace shower::tables {
namespace {

/// No header is longer, and a longer line would cost much memory as words.
constexpr std::size_t longest_header = 1 << 14;

bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool starts_with_mu(std::string_view text) {
  return text.starts_with("\xC2\xB5") || text.starts_with("\xCE\xBC");
}

/// The length of the first word of a run of letters.
std::size_t first_word_of(std::string_view run) {
  std::string const lower = lower_case(run);
  for (std::size_t i = 0; i < run.size(); ++i) {
    std::string_view const typed = run.substr(i, 3);
    bool const is_unit = is_among(typed, "keV KeV MeV GeV TeV") ||
                         is_among(std::string_view(lower).substr(i), "kev mev gev tev") ||
                         run.substr(i) == "eV";
    if (is_unit) return i > 0 ? i : typed.size();
    if (i >= 3 && is_upper(run[i]) && is_lower(run[i - 1])) return i;
  }
  return run.size();
}

/// The length of the word that a text begins with, or 0.
std::size_t word_length(std::string_view text) {
  auto const is_figure = [&](std::size_t i) {
    return i < text.size() && text[i] >= '0' && text[i] <= '9';
  };
  std::size_t end = 0;
  while (is_figure(end) || (end > 0 && is_figure(end + 1) && text[end] == '.')) ++end;
  if (end > 0) return end;
  if (starts_with_mu(text)) end = 2;
  constexpr std::size_t longest = 40;
  while (end < std::min(text.size(), longest) && (is_lower(text[end]) || is_upper(text[end])))
    ++end;
  return first_word_of(text.substr(0, end));
}

/// The pieces between separators that stand outside brackets and quotes.
std::vector<std::string> cut_at(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces(1);
  int depth = 0;
  bool quoted = false;
  for (char const c : text) {
    if (c == '(' || c == '[') ++depth;
    if ((c == ')' || c == ']') && depth > 0) --depth;
    if (c == '"') {
      quoted = !quoted;
    } else if (depth == 0 && !quoted && separators.find(c) != separators.npos) {
      pieces.emplace_back();
    } else if (!pieces.back().empty() || (c != ' ' && c != '\t')) {
      pieces.back() += c;
    }
  }
  for (std::string& piece : pieces) piece.erase(piece.find_last_not_of(" \t") + 1);
  std::erase(pieces, "");
  return pieces;
}

/// Joins each unit, and the like, to the name before it.
std::vector<std::string> join_units(std::vector<std::string> const& pieces) {
  std::vector<std::string> names;
  for (std::string const& piece : pieces) {
    std::string const lower = lower_case(piece);
    bool const continues =
        !names.empty() &&
        (lower.find_first_of("([/") == 0 || is_among(lower, "in per") || is_any_unit(lower) ||
         (is_among(lower, "fluence flux") && names.size() > 1 &&
          lower_case(names.back()) == "energy"));
    if (continues) {
      names.back() += ' ' + piece;
    } else {
      names.push_back(piece);
    }
  }
  return names;
}

}  // namespace

std::vector<Word> words_of(std::string_view text) {
  std::vector<Word> words;
  for (std::size_t gap = 0, start = 0; start < text.size();) {
    std::size_t const length = word_length(text.substr(start));
    if (length == 0) {
      ++start;
      continue;
    }
    std::string_view const typed = text.substr(start, length);
    words.push_back({starts_with_mu(typed) ? 'u' + lower_case(typed.substr(2)) : lower_case(typed),
                     typed, text.substr(gap, start - gap)});
    gap = start += length;
  }
  return words;
}

bool is_among(std::string_view word, std::string_view list) {
  if (word.empty() || word.find(' ') != word.npos) return false;
  for (std::size_t at = list.find(word); at != list.npos; at = list.find(word, at + 1)) {
    std::size_t const end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

bool has_any(std::span<Word const> words, std::string_view list) {
  return std::ranges::any_of(words, [&](Word const& word) { return is_among(word.text, list); });
}

std::vector<std::string> split_names(std::string_view text, std::size_t count) {
  if (text.size() > longest_header) return {};
  for (char const* const separator : {";", "\t", ",", "|"}) {
    if (auto names = cut_at(text, separator); names.size() == count) return names;
  }
  std::string spaced(text);
  for (std::size_t at = 0; (at = spaced.find("  ", at)) != spaced.npos;) spaced[at] = '\t';
  if (auto names = join_units(cut_at(spaced, "\t")); names.size() == count) return names;
  std::vector<std::string> const pieces = cut_at(text, " \t,;");
  std::vector<std::string> names = join_units(pieces);
  // A line of units, or "weight keV".
  bool const are_bare = names.size() != count && pieces.size() == count;
  return are_bare && (names.size() == 1 || count == 2) ? pieces : names;
}

}  // namespace shower::tables
