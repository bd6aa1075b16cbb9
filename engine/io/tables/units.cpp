#include "io/tables/units.hpp"

#include <algorithm>

#include "core/units.hpp"

namespace shower::tables {
namespace {

constexpr std::array energy_units = {Unit{"eV", "ev electronvolt electronvolts", 1, 1e6},
                                     Unit{"keV", "kev kiloelectronvolt kiloelectronvolts", 1, 1e3},
                                     Unit{"MeV", "mev megaelectronvolt megaelectronvolts"},
                                     Unit{"GeV", "gev gigaelectronvolt gigaelectronvolts", 1, 1e-3},
                                     Unit{"TeV", "tev", 1, 1e-6}};

constexpr std::array length_units = {
    Unit{"um", "um micron microns micrometre micrometres micrometer micrometers", units::um},
    Unit{"mm", "mm millimetre millimetres millimeter millimeters", units::mm},
    Unit{"cm", "cm centimetre centimetres centimeter centimeters"},
    Unit{"m", "m metre metres meter meters", 100}, Unit{"inch", "inch inches", 2.54}};

constexpr std::array field_units = {
    Unit{"T", "t tesla teslas"},       Unit{"mT", "mt mtesla millitesla milliteslas", 1e-3},
    Unit{"uT", "ut microtesla", 1e-6}, Unit{"kG", "kg kgs kgauss kilogauss", 0.1},
    Unit{"G", "g gs gauss", 1e-4},     Unit{"kT", "kt kilotesla", 1000}};

/// Words that may stand between a subject and its unit.
constexpr std::string_view fillers = "in is are given all the of and values components";
constexpr std::string_view words_for_unit = "unit units lunit einheit einheiten unidades";

/// Such as "milli", or "Millimetern".
bool has_prefix(std::string_view word) {
  for (std::string_view const prefix :
       {"nano", "micro", "mikro", "milli", "centi", "zenti", "deci", "kilo", "mega", "giga"}) {
    if (!word.starts_with(prefix)) continue;
    return word == prefix || is_among(word.substr(prefix.size(), 3), "m met tes gau ele ev vol");
  }
  return false;
}

/// "Unit: in" and "[in]", unlike "units: in mm".
bool is_inch(std::span<Word const> words, std::size_t place) {
  if (words[place].text != "in" || (place + 1 < words.size() && !words[place + 1].follows(",;)]")))
    return false;
  return words[place].follows("([") ||
         (place > 0 && is_among(words[place - 1].text, words_for_unit));
}

/// Whether a unit has a factor, as in "10^-3 T" or "field in 0.1 T".
bool has_factor(std::span<Word const> words, std::size_t place, std::string_view subjects) {
  std::size_t start = place;
  while (start > 0 && (words[start - 1].is_number() || is_among(words[start - 1].text, "e x")))
    --start;
  if (start == place || !words[place - 1].is_number()) return false;
  if (place - start > 1 && words[place - 1].follows("^*")) return true;
  return start > 1 && is_among(words[start - 1].text, "in of") &&
         is_among(words[start - 2].text, words[start - 1].text == "in" ? subjects : words_for_unit);
}

/// A word for "unit" in a text that names no plain one after it, as in "Geant4's internal units".
Word const* vague_unit(std::span<Word const> words) {
  Word const* vague = nullptr;
  for (std::size_t i = 0; i < words.size(); ++i) {
    bool const is_harmless =
        i > 0 && is_among(words[i - 1].text, "per arbitrary arb relative rel to");
    if (is_among(words[i].text, words_for_unit) && !is_harmless) vague = &words[i];
    if (is_any_unit(words[i].text) || is_inch(words, i)) return nullptr;
  }
  return vague;
}

}  // namespace

constinit Dimension const energies{
    "energies",
    "primaries.energy.unit",
    energy_units,
    "MeV",
    "energy energies e k unit units spectrum column edge edges centre centres center centers",
    "kv kvp volt volts kilovolt kilovolts joule joules erg angstrom angstroms wavelength channel "
    "channels adc",
    {"эВ", "эв"}};
constinit Dimension const lengths{
    "lengths",
    "field.length_unit",
    length_units,
    "cm",
    "length lengths position positions coordinate coordinates distances dimensions z unit units "
    "lunit",
    "si mks clhep nm km dm ft feet",
    {"мм", "мкм"}};
constinit Dimension const fields{"fields",
                                 "field.field_unit",
                                 field_units,
                                 "T",
                                 "field fields b bz density unit units",
                                 "cgs clhep oe oersted nt gau gaussian",
                                 {"Гс", "мТл"}};

Unit const* Dimension::find(std::string_view word) const {
  std::string const lower = lower_case(word);
  auto const found = std::ranges::find_if(
      units, [&](Unit const& unit) { return is_among(lower, unit.spellings); });
  return found == units.end() ? nullptr : &*found;
}

std::vector<std::string_view> Dimension::names() const {
  std::vector<std::string_view> names;
  for (Unit const& unit : units) names.push_back(unit.name);
  return names;
}

std::string Dimension::advice() const {
  return fmt::format("write it after the columns' names, or give {}: {}", key,
                     fmt::join(names(), ", "));
}

bool is_any_unit(std::string_view word) {
  return energies.find(word) != nullptr || lengths.find(word) != nullptr ||
         fields.find(word) != nullptr;
}

std::string stem_of(RowReader const& rows) { return std::filesystem::path(rows.name()).stem(); }

UnitHints::UnitHints(Dimension const& dimension, RowReader const& rows, std::size_t names_line)
    : dimension_(dimension), rows_(rows) {
  bool const has_plain_names = std::ranges::any_of(
      rows.notes(), [&](auto const& note) { return note.line == names_line && !note.is_comment; });
  for (auto const& [text, line, is_comment] : rows.notes()) {
    if (line != names_line || (is_comment && has_plain_names)) take(text, line);
  }
  take(stem_of(rows), 0);
}

void UnitHints::take(std::string_view text, std::size_t line) {
  std::vector<Word> const words = words_of(text);
  auto const note = [&](Unit const* unit, Sense sense, std::string_view word) {
    auto const is_same = [&](Hint const& hint) {
      return hint.named.unit == unit && hint.sense == sense;
    };
    if (std::ranges::none_of(hints_, is_same))
      hints_.push_back({{unit, line}, sense, std::string(word)});
  };
  if (Word const* const vague = vague_unit(words); vague != nullptr && line != 0)
    note(nullptr, Sense::measure, vague->typed);
  for (std::string_view const spelling : dimension_.cyrillic) {
    if (text.find(spelling) != text.npos) note(nullptr, Sense::measure, spelling);
  }
  for (std::size_t i = 0; i < words.size(); ++i) {
    Word const& word = words[i];
    Unit const* unit = dimension_.find(is_inch(words, i) ? "inch" : word.text);
    bool const is_strange = is_among(word.text, dimension_.others) ||
                            (has_prefix(word.text) && !is_any_unit(word.text));
    if (unit == nullptr && !is_strange) continue;
    Sense const sense = line == 0 || unit == nullptr ? Sense::measure : sense_of(words, i);
    bool const after_number = i > 0 && words[i - 1].is_number();
    // Silicon, a mass, "e.g." or an initial.
    if (word.typed == "Si" || (after_number && is_among(word.typed, "g kg"))) continue;
    if (word.text.size() == 1 && sense != Sense::statement && !after_number &&
        !word.follows("([/_") && !(i > 0 && is_among(words[i - 1].text, "in and to"))) {
      continue;
    }
    // Geant4's own unit, as HPS writes it.
    if (after_number && words[i - 1].text == "1000" && word.text == "t") {
      unit = fields.find("kT");
    } else if (unit != nullptr && has_factor(words, i, dimension_.subjects)) {
      note(nullptr, Sense::mention, {words[i - 1].typed.begin(), word.typed.end()});
    }
    note(unit, sense, word.typed);
  }
}

UnitHints::Sense UnitHints::sense_of(std::span<Word const> words, std::size_t place) const {
  // "50 mm", or "gap [mm]: 50".
  if ((place > 0 && words[place - 1].is_number()) ||
      (place + 1 < words.size() && words[place + 1].is_number())) {
    return Sense::measure;
  }
  constexpr std::size_t farthest = 8;
  std::size_t start = place;
  // "Units: mm, kG".
  while (start > 0 && place - start < farthest &&
         (is_among(words[start - 1].text, fillers) || is_any_unit(words[start - 1].text))) {
    --start;
  }
  if (start == 0) return Sense::statement;
  if (!is_among(words[start - 1].text, dimension_.subjects) || words[place].gap == ".") {
    // "Photons per keV" and "counts/keV" yield to a statement.
    return words[place].follows("/") || words[place - 1].text == "per" ? Sense::measure
                                                                       : Sense::mention;
  }
  bool const is_of_one_value =
      start > 1 && is_among(words[start - 2].text,
                            "mean average effective peak max maximum min minimum central magnet "
                            "coil original originally per");
  return is_of_one_value ? Sense::measure : Sense::statement;
}

Unit const* UnitHints::stated(std::string_view key, NamedUnit of_columns) const {
  Unit const* const given = dimension_.find(key);
  auto const expect_given = [&](NamedUnit named) {
    if (given == nullptr || given == named.unit) return;
    rows_.fail_at(named.line, fmt::format("the header says {}, and the input's unit is {}",
                                          named.unit->name, given->name));
  };
  if (of_columns.unit != nullptr) {
    expect_given(of_columns);
    if (given != nullptr) return given;
  }
  auto const statement = std::ranges::find(hints_, Sense::statement, &Hint::sense);
  Unit const* const known = given != nullptr ? given : of_columns.unit;
  if (statement == hints_.end()) return known;
  auto const rival = std::ranges::find_if(hints_, [&](Hint const& hint) {
    return hint.sense != Sense::measure && hint.named.unit != statement->named.unit;
  });
  if (rival != hints_.end()) {
    if (known == nullptr) doubt(rival->named.line, rival->word);
    return known;
  }
  expect_given(statement->named);
  if (known != nullptr && known != statement->named.unit) {
    rows_.fail_at(statement->named.line,
                  fmt::format("this says {}, and the columns' names {}; give {}", statement->word,
                              known->name, dimension_.key));
  }
  return statement->named.unit;
}

Unit const& UnitHints::usual() const {
  Unit const& usual = *dimension_.find(dimension_.usual);
  for (Hint const& hint : hints_) {
    if (hint.named.unit != &usual) doubt(hint.named.line, hint.word);
  }
  return usual;
}

void UnitHints::doubt(std::size_t line, std::string_view word) const {
  rows_.fail_at(line, fmt::format("'{:.40}'{} leaves the unit of the {} in doubt; {}", word,
                                  line == 0 ? " in the file's name" : "", dimension_.plural,
                                  dimension_.advice()));
}

}  // namespace shower::tables
