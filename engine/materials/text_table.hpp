#pragma once

#include <string_view>
#include <vector>

namespace shower {

/// One line of a built-in table, whose fields are separated by spaces and taken from left to right.
class TextRow {
 public:
  explicit TextRow(std::string_view line) : rest_(line) {}

  [[nodiscard]] bool empty() const { return rest_.empty(); }
  std::string_view word();
  double number();
  /// Takes the next field only if it is `expected`.
  bool skip(std::string_view expected);

 private:
  std::string_view rest_;
};

/// The rows of a table, without its blank lines and those that start with `#`.
std::vector<TextRow> text_rows(std::string_view table);

template<class Item>
std::vector<Item> read_table(std::string_view table, Item (*read)(TextRow)) {
  std::vector<Item> items;
  for (TextRow const row : text_rows(table)) items.push_back(read(row));
  return items;
}

}  // namespace shower
