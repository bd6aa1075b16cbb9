/// MC-GPU's spectrum, as its `init_energy_spectrum` reads it: rows of a bin's lower edge in eV and
/// its probability, whatever the comments call that. A negative one ends the file.

#include <algorithm>

#include "io/tables/spectra/energy_unit.hpp"
#include "io/tables/spectra/spectrum_formats.hpp"

namespace shower::tables {

bool is_mcgpu(RowReader& rows) {
  if (!rows.skip_titles()) return false;
  std::size_t const first = rows.line();
  while (rows.cells().size() >= 2 && !rows.cells()[1].starts_with('-')) rows.next();
  if (rows.leading_numbers() < 2 || rows.line() == first || rows.number(1, "weight") == 0) {
    return false;
  }
  // In any other table a negative weight is a fault.
  constexpr double lowest_in_ev = 1000;
  if (rows.number(0, "energy") <= lowest_in_ev) return false;
  // Rows after it would be lost, so only a file that says what it is may have them.
  auto const says_so = [](RowReader::Note const& note) {
    return has_any(words_of(note.text), "mcgpu gpu");
  };
  return std::ranges::any_of(rows.notes(), says_so) || !rows.skip_titles();
}

SpectrumTable read_mcgpu(RowReader& rows, SpectrumKeys const& keys) {
  SpectrumTable table{.rows = {}, .energies = Energies::ranges};
  for (bool more = rows.skip_titles(); more; more = rows.next()) {
    if (!table.rows.empty()) table.rows.back().end = rows.number(0, "energy");
    if (rows.number(1, "weight") < 0) {
      table.unit = &unit_of_format(table, keys, rows, "eV");
      return table;
    }
    table.add_row(rows);
  }
  rows.fail("MC-GPU's last row, of the upper edge and a negative weight, is missing");
}

}  // namespace shower::tables
