/// EGSnrc's tabulated spectrum, as egs++ reads it (`egs_spectra.cpp`): a title; the number of rows,
/// the lowest edge and a mode; then pairs of an energy in MeV and a weight.

#include "io/tables/spectra/energy_unit.hpp"
#include "io/tables/spectra/spectrum_formats.hpp"

namespace shower::tables {
namespace {

enum EgsMode { counts_in_bins, density_in_bins, egs_lines, egs_interpolated };

bool is_egsnrc_header(RowReader const& rows) {
  return rows.leading_numbers() == 3 && rows.digits(0) > 0 && rows.digits(2) >= 0;
}

bool find_egsnrc_header(RowReader& rows) {
  if (!rows.skip_titles()) return false;
  // The title may be anything, even numbers.
  if (rows.line() == 1 && !is_egsnrc_header(rows)) {
    if (rows.leading_numbers() == 2 && rows.cells().size() == 2) return false;
    rows.note_title(rows.text());
    rows.next();
  }
  return is_egsnrc_header(rows);
}

}  // namespace

bool is_egsnrc(RowReader& rows) {
  return find_egsnrc_header(rows) && rows.next() && rows.leading_numbers() >= 2 &&
         rows.leading_numbers() % 2 == 0;
}

SpectrumTable read_egsnrc(RowReader& rows, SpectrumKeys const& keys) {
  if (!find_egsnrc_header(rows)) {
    rows.fail("expected EGSnrc's number of bins, lowest energy and mode, after a title");
  }
  auto const count = static_cast<std::size_t>(rows.digits(0));
  double const lowest = rows.number(1, "lowest energy");
  std::int64_t const mode = rows.digits(2);
  if (mode > egs_interpolated) rows.fail(fmt::format("EGSnrc's modes are 0 to 3, not {}", mode));
  SpectrumTable table;
  // Whatever follows the last pair is not read.
  while (table.rows.size() < count) {
    if (!rows.next()) {
      rows.fail(fmt::format("the file ends after {} of its {} bins", table.rows.size(), count));
    }
    std::size_t const numbers = rows.leading_numbers();
    std::size_t cell = 0;
    do table.add_row(rows, cell);
    while ((cell += 2) < numbers && table.rows.size() < count);
  }
  table.interpolated = mode == egs_interpolated;
  if (mode == density_in_bins) table.weights = Weights::density;
  if (mode <= density_in_bins) table.start_bins_at(lowest, rows);
  table.unit = &unit_of_format(table, keys, rows, "MeV");
  return table;
}

}  // namespace shower::tables
