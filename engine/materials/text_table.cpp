#include "materials/text_table.hpp"

#include <algorithm>
#include <charconv>

#include "core/macros.hpp"

namespace shower {
namespace {

/// Removes and returns the text before the first run of separators, and drops that run.
std::string_view take_until(std::string_view& text, std::string_view separators) {
  std::string_view const head = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(text.find_first_not_of(separators, head.size()), text.size()));
  return head;
}

}  // namespace

std::string_view TextRow::word() {
  EXPECT(!empty());
  return take_until(rest_, " ");
}

double TextRow::number() {
  std::string_view const field = word();
  char const* const end = field.data() + field.size();
  double value = 0;
  [[maybe_unused]] auto const result = std::from_chars(field.data(), end, value);
  EXPECT(result.ptr == end);
  return value;
}

bool TextRow::skip(std::string_view expected) {
  TextRow after = *this;
  if (after.word() != expected) return false;
  *this = after;
  return true;
}

std::vector<TextRow> text_rows(std::string_view table) {
  std::vector<TextRow> rows;
  while (!table.empty()) {
    std::string_view const line = take_until(table, "\r\n");
    if (!line.empty() && !line.starts_with('#')) rows.emplace_back(line);
  }
  return rows;
}

}  // namespace shower
