#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "io/tables/row_reader.hpp"
#include "io/tables/words.hpp"

/// The units that a table's numbers may have, and how its text tells them.
namespace shower::tables {

struct Unit {
  std::string_view name;
  std::string_view spellings;  ///< In lower case, between spaces.
  double factor = 1;
  double divisor = 1;

  /// In MeV, cm or tesla.
  [[nodiscard]] double convert(double value) const { return value * factor / divisor; }
};

struct Dimension {
  std::string_view plural;
  std::string_view key;  ///< Of the input, by which a user gives the unit.
  std::span<Unit const> units;
  std::string_view usual;     ///< The unit of a file that hints at none.
  std::string_view subjects;  ///< Words with which a text may speak of the table's own numbers.
  std::string_view others;    ///< Words that hint at a unit which is not among `units`.
  std::array<std::string_view, 2> cyrillic;  ///< Likewise, but they are no `Word`s.

  /// Null if the word is no unit's.
  [[nodiscard]] Unit const* find(std::string_view word) const;
  [[nodiscard]] std::vector<std::string_view> names() const;
  /// The end of a message: what to write.
  [[nodiscard]] std::string advice() const;
};

extern Dimension const energies;
extern Dimension const lengths;
extern Dimension const fields;

bool is_any_unit(std::string_view word);

/// A unit, and the line that names it.
struct NamedUnit {
  Unit const* unit = nullptr;
  std::size_t line = 0;
};

/// What a file's name, titles and comments say of one dimension.
class UnitHints {
 public:
  /// `names_line` is left out: it has the columns' names.
  UnitHints(Dimension const& dimension, RowReader const& rows, std::size_t names_line = 0);

  /// The unit that the input's key, the columns or a phrase such as "lengths in mm" state, or null.
  /// Fails if they disagree.
  [[nodiscard]] Unit const* stated(std::string_view key, NamedUnit of_columns = {}) const;

  /// The usual unit. Fails if the text names any other, in whatever sense.
  [[nodiscard]] Unit const& usual() const;

  /// Fails, since this word leaves the unit in doubt.
  [[noreturn]] void doubt(std::size_t line, std::string_view word) const;

 private:
  enum class Sense { statement, mention, measure };
  struct Hint {
    NamedUnit named;  ///< With no unit for one that is not known.
    Sense sense;
    std::string word;
  };

  void take(std::string_view text, std::size_t line);
  [[nodiscard]] Sense sense_of(std::span<Word const> words, std::size_t place) const;

  Dimension const& dimension_;
  RowReader const& rows_;
  std::vector<Hint> hints_;
};

/// A file's name without its folder, as one more title.
std::string stem_of(RowReader const& rows);

}  // namespace shower::tables
