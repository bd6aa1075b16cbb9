#include "io/spectrum_file.hpp"

#include <algorithm>
#include <cmath>
#include <regex>

#include "io/line_reader.hpp"
#include "io/text_file.hpp"

namespace shower {
namespace {

constexpr std::size_t max_spectrum_bytes = 32 * mebibyte;
constexpr std::array<double, 4> units_per_mev = {1e6, 1e3, 1, 1e-3};
constexpr std::size_t longest_header = 300;
constexpr std::string_view digits = "0123456789";

using Cells = std::vector<std::string>;

/// The pieces between `separators` that stand outside quotes, trimmed, less the empty ones.
Cells split_cells(std::string_view line, std::string_view separators) {
  Cells cells(1);
  bool quoted = false;
  for (char const c : line) {
    if (c == '"') {
      quoted = !quoted;
    } else if (!quoted && separators.find(c) != separators.npos) {
      cells.emplace_back();
    } else if (!cells.back().empty() || (c != ' ' && c != '\t')) {
      cells.back() += c;
    }
  }
  for (std::string& cell : cells) cell.erase(cell.find_last_not_of(" \t") + 1);
  std::erase(cells, "");
  return cells;
}

/// A comma separates only where nothing else does, since it may be a decimal mark.
Cells cells_of(std::string_view line) {
  if (line.find(';') != line.npos) return split_cells(line, ";");
  Cells const words = split_cells(line, " \t");
  auto const is_bare = [](auto const& word) { return word.front() != ',' && word.back() != ','; };
  return words.size() > 1 && std::ranges::all_of(words, is_bare) ? words : split_cells(line, ",");
}

bool looks_numeric(std::string_view cell) { return cell.find_first_of("0123456789+-.,(") == 0; }

bool is_voltage(std::string_view unit) {
  return lower_case(unit).starts_with("kv") || lower_case(unit) == "mv";
}

/// Whether the mark at `place` could group thousands.
bool may_group(std::string_view cell, std::size_t place) {
  std::size_t const after = std::min(cell.find_first_not_of(digits, place + 1), cell.size());
  std::size_t const first = cell.find_first_of(digits);
  std::size_t const before = cell.substr(0, place).find_last_not_of(digits) + 1;
  return after == place + 4 && first < place && cell[first] != '0' && place - before <= 3 &&
         cell.find_first_of("eE") == cell.npos;
}

class SpectrumFile {
 public:
  explicit SpectrumFile(std::filesystem::path const& path) : lines_(path) {
    while (lines_.next()) take_line();
    if (rows_.empty()) lines_.fail("the spectrum has no rows of an energy and a weight");
  }

  /// The unit that the header names, or `given`, or MeV.
  [[nodiscard]] std::size_t unit(std::optional<std::size_t> given) const {
    if (stated_unit_ && given && *given != stated_unit_->index) {
      lines_.fail_at(stated_unit_->line,
                     fmt::format("the header says {}, and the input's unit is {}",
                                 spectrum_units[stated_unit_->index], spectrum_units[*given]));
    }
    if (stated_unit_ || given) return stated_unit_ ? stated_unit_->index : *given;
    if (mentioned_unit_ && units_per_mev[mentioned_unit_->index] != 1) {
      lines_.fail_at(
          mentioned_unit_->line,
          fmt::format("it is not clear whether the energies are in {}; give primaries.energy.unit",
                      spectrum_units[mentioned_unit_->index]));
    }
    if (unit_line_ != 0)
      lines_.fail_at(unit_line_, "the energy's unit is not known; give primaries.energy.unit");
    return std::ranges::find(units_per_mev, 1) - units_per_mev.begin();
  }

  [[nodiscard]] std::vector<Spectrum::Row> values(std::size_t unit) const {
    std::vector<Spectrum::Row> values;
    for (auto const& [cells, line] : rows_) {
      double const energy = number(cells[0], line, "energy") / units_per_mev[unit];
      double const weight = number(cells[1], line, "weight");
      if (weight > 1e100) lines_.fail_at(line, "the weight is above the limit of 1e100");
      if ((weight > 0 && energy < min_primary_energy) || energy > max_primary_energy) {
        lines_.fail_at(line, fmt::format("the energy, {} {}, is not from 1 keV to 1 TeV", cells[0],
                                         spectrum_units[unit]));
      }
      values.push_back({energy, weight});
    }
    return values;
  }

 private:
  struct TextRow {
    Cells cells;
    std::size_t line;
  };

  struct NamedUnit {
    std::size_t index;
    std::size_t line;
  };

  void take_line() {
    if (lines_.bytes() > max_spectrum_bytes) {
      lines_.fail(
          fmt::format("the spectrum is past the limit of {} MiB", max_spectrum_bytes / mebibyte));
    }
    std::string_view const text = lines_.text();
    std::size_t const comment = std::min(text.find('#'), text.size());
    for (std::string_view const error :
         {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}) {
      if (text.substr(comment).starts_with(error))
        lines_.fail(fmt::format("a cell holds the spreadsheet's error {}", error));
    }
    Cells cells = cells_of(text.substr(0, comment));
    // A title may begin with a number, as in "60 kV tube".
    bool const is_row = !cells.empty() && looks_numeric(cells[0]) &&
                        ((cells.size() == 2 && !is_voltage(cells[1])) ||
                         (cells.size() > 2 && looks_numeric(cells[1])) ||
                         (cells.size() == 1 && cells[0].find(' ') == text.npos));
    if (rows_.empty() && !is_row) return take_header(lower_case(text.substr(0, longest_header)));
    if (cells.empty()) return;
    if (doubtful_line_ != 0) {
      lines_.fail_at(doubtful_line_,
                     "the energy is not a number; if this is no row, begin it with #");
    }
    if (cells.size() != 2) {
      lines_.fail(
          fmt::format("expected two columns, an energy and a weight, and found {}", cells.size()));
    }
    if (is_swapped_) std::swap(cells[0], cells[1]);
    for (std::string const& cell : cells) {
      std::size_t const last = cell.find_last_of(".,");
      if (last == cell.npos) continue;
      bool const is_sure =
          !may_group(cell, last) || cell.find(cell[last] == '.' ? ',' : '.') < last;
      if (cell[last] == '.') has_points_ = true;
      if (cell[last] == ',' && is_sure) decimal_mark_ = ',';
    }
    rows_.push_back({std::move(cells), lines_.line()});
  }

  void take_header(std::string const& text) {
    // As a column's, it follows a bracket or the name, or begins the line.
    static std::regex const of_column(
        R"((?:^[\s#"]*|energ[a-z]*?[\s_/]*|\b(?:e|k|in)[\s_/]+|[(\[]\s*)([kmg]?ev)\b)");
    static std::regex const anywhere(R"(([kmg]ev|\bev)\b)");
    auto const find_unit = [&](std::regex const& pattern, std::optional<NamedUnit>& unit) {
      std::smatch match;
      if (!std::regex_search(text, match, pattern)) return;
      auto const place = std::ranges::find(spectrum_units, match.str(1), lower_case);
      unit = {static_cast<std::size_t>(place - spectrum_units.begin()), lines_.line()};
    };
    find_unit(of_column, stated_unit_);
    find_unit(anywhere, mentioned_unit_);
    static std::regex const any_unit(R"(energ[a-z]*\s*[(\[])");
    if (std::regex_search(text, any_unit)) unit_line_ = lines_.line();
    Cells names = split_cells(text, ",;\t");
    if (names.size() == 1) names = split_cells(text, " ");
    if (names.empty() || text.starts_with('#')) return;
    auto const has = [&](std::size_t i, char const* word) {
      return names[i].find(word) != text.npos;
    };
    if (names.size() == 2 && (has(0, "energ") || has(1, "energ"))) {
      is_swapped_ = !has(0, "energ") && !has(0, "ev") && names[0] != "e";
    }
    double weight = 0;
    char const* const end = names.back().data() + names.back().size();
    bool const ends_as_row = std::from_chars(names.back().data(), end, weight).ptr == end;
    doubtful_line_ = names.size() == 2 && ends_as_row ? lines_.line() : 0;
  }

  [[nodiscard]] double number(std::string_view cell, std::size_t line, char const* what) const {
    auto const fail = [&](char const* cause) {
      lines_.fail_at(line, fmt::format("the {} '{:.40}' {}", what, cell, cause));
    };
    std::string plain;
    for (std::size_t i = cell.starts_with('+') ? 1 : 0; i < cell.size(); ++i) {
      bool const is_mark = cell[i] == '.' || cell[i] == ',';
      if (!is_mark || cell[i] == decimal_mark_) {
        plain += is_mark ? '.' : cell[i];
      } else if (!may_group(cell, i)) {
        fail("is not a number with the decimal mark of the other rows");
      } else if (decimal_mark_ == '.' && !has_points_) {
        fail("has a comma that may be a decimal mark or group thousands; write it without");
      }
    }
    bool const is_percentage = plain.ends_with('%');
    if (is_percentage) plain.pop_back();
    double value = 0;
    auto const [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
    if (error != std::errc() || *end != '\0' || !std::isfinite(value)) fail("is not a number");
    if (value < 0) fail("is negative");
    return is_percentage ? value / 100 : value;
  }

  LineReader lines_;
  std::vector<TextRow> rows_;
  std::optional<NamedUnit> stated_unit_;
  std::optional<NamedUnit> mentioned_unit_;
  std::size_t unit_line_ = 0;      ///< One with a bracket after "energy".
  std::size_t doubtful_line_ = 0;  ///< The last before the rows, if it is a word and a number.
  bool is_swapped_ = false;
  char decimal_mark_ = '.';
  bool has_points_ = false;
};

}  // namespace

Spectrum read_spectrum(std::filesystem::path const& path, std::optional<std::size_t> unit,
                       bool interpolated) {
  SpectrumFile const file(path);
  std::size_t const chosen = file.unit(unit);
  std::vector<Spectrum::Row> rows = file.values(chosen);
  if (rows.front().energy > rows.back().energy) std::ranges::reverse(rows);
  std::ranges::stable_sort(rows, {}, &Spectrum::Row::energy);
  auto const has_area = [](Spectrum::Row low, Spectrum::Row high) {
    return (low.weight + high.weight) * (high.energy - low.energy) > 0;
  };
  if (std::ranges::max(rows, {}, &Spectrum::Row::weight).weight == 0) {
    throw InputError("{}: all the weights are 0", display_name(path));
  }
  if (interpolated && std::ranges::adjacent_find(rows, has_area) == rows.end()) {
    throw InputError("{}: an interpolated spectrum needs two energies", display_name(path));
  }
  return {std::move(rows), interpolated, path, std::string(spectrum_units[chosen])};
}

}  // namespace shower
