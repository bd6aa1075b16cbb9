/// The exports of two models of X-ray tubes. After a header, both have rows of a bin's centre in
/// keV and the fluence per keV.

#include <algorithm>

#include "io/tables/spectra/energy_unit.hpp"
#include "io/tables/spectra/spectrum_formats.hpp"

namespace shower::tables {
namespace {

bool holds(std::string_view text, std::string_view lower_phrase) {
  return lower_case(text).find(lower_phrase) != text.npos;
}

}  // namespace

/// As `export_spectrum_to_disk` of SpekPy 2.5.4 writes it.
bool is_spekpy(RowReader& rows) {
  rows.skip_titles();
  auto const has = [&](std::string_view phrase) {
    return std::ranges::any_of(rows.notes(), [&](auto& note) { return holds(note.text, phrase); });
  };
  return has("header begin") && has("header end") && has("spekpy");
}

/// The third column is the characteristic part of the second. SpekCalc's rows are read alike.
SpectrumTable read_spekpy(RowReader& rows, SpectrumKeys const& keys) {
  SpectrumTable table{.rows = {}, .energies = Energies::centres, .weights = Weights::density};
  for (bool more = rows.skip_titles(); more; more = rows.next()) table.add_row(rows);
  table.unit = &unit_of_format(table, keys, rows, "keV");
  return table;
}

/// Leaves the reader at the heading. Some lines before it are all numbers.
bool is_spekcalc(RowReader& rows) {
  constexpr std::size_t latest = 100;
  while (rows.next() && rows.line() < latest) {
    if (holds(rows.text(), "calculated") && holds(rows.text(), "spectrum") &&
        holds(rows.text(), "****")) {
      return true;
    }
  }
  return false;
}

SpectrumTable read_spekcalc(RowReader& rows, SpectrumKeys const& keys) {
  if (!is_spekcalc(rows)) {
    rows.fail_at(0, "SpekCalc's line '**** CALCULATED SPECTRUM ****' is missing");
  }
  return read_spekpy(rows, keys);
}

}  // namespace shower::tables
