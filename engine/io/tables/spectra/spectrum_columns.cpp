#include "io/tables/spectra/spectrum_columns.hpp"

#include <algorithm>

namespace shower::tables {
namespace {

constexpr std::string_view weight_words =
    "weight weights count counts intensity probability prob fluence flux yield photons particles "
    "electrons fraction frequency pdf density dn dphi phi psi dpsi content entries rate abundance";

/// Whether a name holds one of these, however it is spaced, as "dN_dE" and "dNdE" hold "dnde".
bool spells(std::span<Word const> words, std::initializer_list<std::string_view> parts) {
  std::string letters;
  for (Word const& word : words) letters += word.text;
  return std::ranges::any_of(parts, [&](auto part) { return letters.find(part) != letters.npos; });
}

bool is_derivative(std::span<Word const> words) {
  return spells(words, {"dnde", "dphide", "dpside", "dpde", "dfde"});
}

Role role_named(std::string_view name) {
  std::vector<Word> const words = words_of(name);
  if (words.empty()) return Role::unknown;
  if (has_any(words, "err error errors unc uncertainty sigma std stdev stddev sd sem variance")) {
    return Role::aside;
  }
  std::string const& first = words[0].text;
  bool const has_unit =
      std::ranges::any_of(words, [](auto& word) { return energies.find(word.text) != nullptr; });
  // "1/keV", unlike "E/keV".
  bool const is_rate = is_among(first, "1 per") && speaks_of_density(words);
  if (has_any(words, weight_words) || is_rate || is_derivative(words) ||
      is_among(first, "n w f i p number")) {
    return Role::weight;
  }
  if (has_any(words, "width widths de delta deltae")) return Role::width;
  // With or without an E before them.
  auto const has = [&](std::string_view list) {
    return std::ranges::any_of(words, [&](Word const& word) {
      return is_among(word.text, list) ||
             (word.text[0] == 'e' && is_among(std::string_view(word.text).substr(1), list));
    });
  };
  if (has("low lower lo min left from start bottom")) return Role::lower;
  if (has("high upper up hi max right to end stop top")) return Role::upper;
  if (has("mid middle midpoint centre center central")) return Role::centre;
  if (has_unit || lower_case(name).find("nerg") != name.npos ||
      is_among(first, "e k ekin ek hv hnu edge edges")) {
    return Role::energy;
  }
  return has_any(words, "index bin channel row id no") ? Role::aside : Role::unknown;
}

bool is_energy(SpectrumColumn const& column) {
  return column.role >= Role::energy && column.role <= Role::upper;
}

/// The columns that a note names, if it has a name for each.
std::vector<SpectrumColumn> columns_in(RowReader::Note const& note, std::size_t count) {
  // pandas gives its index no name.
  std::size_t const unnamed = note.text.find_first_of(",;\t") == 0 && count > 2 &&
                                      split_names(note.text, count).size() != count
                                  ? 1
                                  : 0;
  std::vector<SpectrumColumn> columns(unnamed, {"", Role::aside});
  for (std::string const& name : split_names(note.text, count - unnamed)) {
    columns.push_back({name, role_named(name)});
  }
  if (columns.size() != count) columns.clear();
  return columns;
}

/// Unlike the two words of a title, such as "Photon energy" or "High flux".
bool are_names(std::vector<SpectrumColumn> const& columns, RowReader::Note const& note) {
  if (columns.empty()) return false;
  auto const is_measure = [](SpectrumColumn const& column) {
    std::vector<Word> const words = words_of(column.name);
    return std::ranges::adjacent_find(words,
                                      [](Word const& number, Word const& unit) {
                                        return number.is_number() && !number.follows("([^*-") &&
                                               !number.gap.empty() &&
                                               energies.find(unit.text) != nullptr;
                                      }) != words.end() ||
           (!words.empty() && words[0].is_number() && column.role != Role::weight);
  };
  if (std::ranges::any_of(columns,
                          [&](auto& each) { return is_energy(each) && is_measure(each); })) {
    return false;
  }
  // "Energy unit: keV".
  if (columns.size() == 2 && std::ranges::all_of(columns, is_energy) &&
      !speaks_of_density(words_of(columns[1].name + " x")) &&
      has_any(words_of(columns[1].name), "ev kev mev gev tev")) {
    return false;
  }
  bool const has_energy = std::ranges::any_of(columns, is_energy);
  bool const has_weight = std::ranges::count(columns, Role::weight, &SpectrumColumn::role) > 0;
  if (!note.is_comment && note.text.find_first_of(",;\t|") != note.text.npos) {
    return has_energy || has_weight;
  }
  if (columns[0].role == Role::energy) return true;
  if (has_energy && columns.size() == 2 && is_among(lower_case(columns[0].name), "high low")) {
    return false;
  }
  return has_weight
             ? has_energy || !note.is_comment
             : has_energy && (is_energy(columns[0]) || columns.size() > 2) && !note.is_comment;
}

/// The place from 0 and the name in a line such as "Column 2: counts".
std::optional<std::pair<std::size_t, std::string>> described_column(std::string const& text) {
  std::vector<Word> const words = words_of(text);
  if (words.size() < 3 || !is_among(words[0].text, "column col") ||
      !is_among(words[1].text, "1 2 3 4 5 6 7 8 9") ||
      has_any(std::span(words).subspan(2), "column col")) {
    return std::nullopt;
  }
  return std::pair(words[1].text[0] - '1', std::string(words[2].typed.data()));
}

}  // namespace

SpectrumHeader find_spectrum_header(RowReader const& rows) {
  std::size_t const count = rows.cells().size();
  SpectrumHeader header{std::vector<SpectrumColumn>(count)};
  bool is_comment = true;
  for (RowReader::Note const& note : rows.notes()) {
    if (note.line == rows.line()) break;
    if (auto const column = described_column(note.text); column && column->first < count) {
      if (!is_comment) continue;
      header.columns[column->first] = {column->second, role_named(column->second)};
      if (header.line == 0 || is_energy(header.columns[column->first])) header.line = note.line;
      continue;
    }
    std::vector<SpectrumColumn> const columns = columns_in(note, count);
    auto const is_unit = [](SpectrumColumn const& column) {
      std::vector<Word> const words = words_of(column.name);
      return words.size() == 1 && energies.find(words[0].text) != nullptr;
    };
    if (header.line != 0 && std::ranges::any_of(columns, is_unit)) {
      for (std::size_t i = 0; i < count; ++i) header.columns[i].name += ' ' + columns[i].name;
    } else if (are_names(columns, note) && (is_comment || !note.is_comment)) {
      header = {columns, note.line};
      is_comment = note.is_comment;
    }
  }
  return header;
}

bool speaks_of_density(std::span<Word const> words) {
  bool divides = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    Word const& word = words[i];
    divides = divides || word.follows("/") || word.text == "per";
    bool const is_unit = energies.find(word.text) != nullptr;
    if (divides && (is_unit || word.text == "de")) return true;
    if (i > 0 && word.text == "energy" && is_among(words[i - 1].text, "per unit") &&
        !(i + 1 < words.size() && is_among(words[i + 1].text, "bin group channel"))) {
      return true;
    }
    if (!is_unit) continue;
    // "keV^-1", or "[keV cm^2]^-1".
    for (std::size_t next = i + 1; next < std::min(words.size(), i + 8); ++next) {
      if (words[next].text == "1" && words[next].follows("-") &&
          (next == i + 1 || words[next].follows(")]"))) {
        return true;
      }
    }
    if (i + 1 < words.size() && words[i + 1].gap.starts_with("\u207B")) return true;
  }
  return has_any(words, "pdf differential") || (words.size() < 8 && is_derivative(words));
}

bool speaks_of_energy_fluence(std::span<Word const> words) {
  auto const is_phrase = [](Word const& first, Word const& second) {
    return first.text == "energy" && is_among(second.text, "fluence flux weighted") &&
           second.gap.size() <= 1 && !second.follows(",;\t|");
  };
  return std::ranges::adjacent_find(words, is_phrase) != words.end() ||
         has_any(words, "psi dpsi energyfluence efluence");
}

std::optional<Weights> weights_named(std::string_view name) {
  // The word after it gives a last exponent a place.
  std::string const text = std::string(name) + " x";
  std::vector<Word> const words = words_of(text);
  if (has_any(words, "cumulative cdf lethargy kerma dose log ln") ||
      spells(words, {"dln", "dlog", "dlg"})) {
    return std::nullopt;
  }
  bool const per_energy = speaks_of_density(words) || has_any(words, "density spectral");
  if (speaks_of_energy_fluence(words)) {
    return per_energy ? Weights::energy_fluence_density : Weights::energy_fluence;
  }
  // "E dN/dE", or "MeV/cm2".
  auto const units =
      std::ranges::count_if(words, [](auto& word) { return energies.find(word.text) != nullptr; });
  if (units > (per_energy ? 1 : 0) || (words[0].text == "e" && words.size() > 2)) {
    return std::nullopt;
  }
  return per_energy ? Weights::density : Weights::counts;
}

}  // namespace shower::tables
