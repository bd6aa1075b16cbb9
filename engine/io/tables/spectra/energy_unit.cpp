#include "io/tables/spectra/energy_unit.hpp"

namespace shower::tables {
namespace {

/// A number and its unit in a title, such as "80 kVp".
struct Rating {
  double energy = 0;  ///< In MeV.
  std::size_t line = 0;
  std::string text{};
};

/// The highest in one of these units, each of which is so many MeV.
Rating highest_rating(RowReader const& rows,
                      std::initializer_list<std::pair<std::string_view, double>> units) {
  Rating highest;
  auto const search = [&](std::string_view text, std::size_t line) {
    std::vector<Word> const words = words_of(text);
    for (std::size_t i = 1; i < words.size(); ++i) {
      std::string const& number = words[i - 1].text;
      double value = 0;
      if (!words[i - 1].is_number() || words[i].typed == "mV") continue;
      std::from_chars(number.data(), number.data() + number.size(), value);
      for (auto const& [spellings, size] : units) {
        if (!is_among(words[i].text, spellings) || value * size <= highest.energy) continue;
        highest = {value * size, line, fmt::format("{} {}", number, words[i].typed)};
      }
    }
  };
  for (auto const& note : rows.notes()) search(note.text, note.line);
  if (highest.energy == 0) search(stem_of(rows), 0);
  return highest;
}

Rating voltage_of(RowReader const& rows) {
  return highest_rating(rows, {{"kv kvp", 1e-3}, {"mv", 1}});
}

/// A spectrum ends near its tube's or accelerator's voltage. Units lie a thousand apart, so at most
/// one makes it do so.
Unit const* unit_that_fits(SpectrumTable const& table, Rating const& rating, double least_share) {
  double const highest = table.highest();
  for (Unit const& unit : energies.units) {
    double const share = unit.convert(highest) / rating.energy;
    if (share > least_share && share < 2) return &unit;
  }
  return nullptr;
}

constexpr double least_share_of_voltage = 0.1;

}  // namespace

Unit const& unit_of_columns(SpectrumTable const& table, SpectrumKeys const& keys,
                            RowReader const& rows, NamedUnit named) {
  // A line of names without the energy's unit may still hint at it, as "photons per keV" does.
  UnitHints const hints(energies, rows, named.unit != nullptr ? named.line : 0);
  if (Unit const* const unit = hints.stated(keys.unit, named)) return *unit;
  if (Rating const voltage = voltage_of(rows); voltage.energy > 0 && table.highest() > 0) {
    Unit const* const unit = unit_that_fits(table, voltage, least_share_of_voltage);
    // A name may have outlived what the file first held.
    if (unit == nullptr || (voltage.line == 0 && unit->name != energies.usual)) {
      hints.doubt(voltage.line, voltage.text);
    }
    return *unit;
  }
  Unit const& usual = hints.usual();
  // "Co-60, 1.25 MeV" above lines at 1173 and 1332.
  if (Rating const rating = highest_rating(rows, {{"mev", 1}}); rating.energy > 0) {
    Unit const* const unit = unit_that_fits(table, rating, 0.5);
    if (unit != nullptr && unit->divisor > 1) hints.doubt(rating.line, rating.text);
  }
  return usual;
}

Unit const& unit_of_format(SpectrumTable const& table, SpectrumKeys const& keys,
                           RowReader const& rows, std::string_view own) {
  Unit const* said = energies.find(keys.unit);
  if (said != nullptr && !keys.format.empty()) return *said;
  if (said == nullptr) said = UnitHints(energies, rows).stated({});
  if (Rating const voltage = voltage_of(rows); said == nullptr && voltage.line > 0) {
    said = unit_that_fits(table, voltage, least_share_of_voltage);
  }
  if (said != nullptr && said->name != own) {
    rows.fail_at(0, fmt::format("the file's format has energies in {}, but {} says {}; give both "
                                "primaries.energy.format and primaries.energy.unit",
                                own, keys.unit.empty() ? "its text" : "the input", said->name));
  }
  return *energies.find(own);
}

}  // namespace shower::tables
