/// GATE's user spectrum, as `GateSPSEneDistribution` reads it: a mode and the lowest edge, then
/// rows of an energy in MeV and a weight. Its first line could pass for a row.

#include <algorithm>
#include <cmath>

#include "io/tables/spectra/energy_unit.hpp"
#include "io/tables/spectra/spectrum_columns.hpp"
#include "io/tables/spectra/spectrum_formats.hpp"

namespace shower::tables {
namespace {

enum GateMode { gate_lines = 1, gate_histogram, gate_interpolated };

/// GATE's mode, if the first row could hold one.
std::optional<double> find_gate_header(RowReader& rows) {
  if (!rows.skip_titles() || rows.cells().size() != 2) return std::nullopt;
  double const mode = rows.number(0, "energy");
  bool const fits = mode == std::floor(mode) && mode >= +gate_lines && mode <= +gate_interpolated;
  return fits ? std::optional(mode) : std::nullopt;
}

enum class Likeness { none, some, great };

/// How much a first line is like GATE's, and unlike the rows after it.
Likeness likeness_to_gate(double mode, double lowest, std::span<SpectrumTable::Row const> rows) {
  using Row = SpectrumTable::Row;
  double const least = std::ranges::min(rows, {}, &Row::energy).energy;
  // With a weight of 0, the first line of a list of lines changes nothing.
  if (lowest > least || (mode == +gate_lines && lowest == 0)) return Likeness::none;
  if (!std::ranges::is_sorted(rows, {}, &Row::energy)) {
    bool const falls = std::ranges::is_sorted(rows, std::greater(), &Row::energy);
    return lowest == least && !(falls && mode > rows[0].energy) ? Likeness::some : Likeness::none;
  }
  std::optional<double> const step = even_step(rows);
  auto const is_one_step_below = [&](double energy) {
    return step && std::abs(least - *step - energy) < 0.02 * *step;
  };
  bool const is_an_edge = lowest == 0 || lowest == least || is_one_step_below(lowest);
  if (mode < least) {
    // A first line of no weight serves only a density, whose last has none either.
    bool const stands_out = step ? rows.size() > 2 && !is_one_step_below(mode)
                                 : lowest == 0 && rows.size() > 1 && rows.back().weight > 0;
    return is_an_edge && stands_out ? Likeness::some : Likeness::none;
  }
  // As a row, it would be the only one out of order.
  bool const is_unlike = std::ranges::any_of(rows, [&](Row const& row) {
    return row.energy == mode || row.energy != std::floor(row.energy);
  });
  return is_an_edge && is_unlike && rows.size() > 1 ? Likeness::great : Likeness::some;
}

}  // namespace

bool is_gate(RowReader& rows) {
  std::optional<double> const mode = find_gate_header(rows);
  if (!mode) return false;
  std::size_t const line = rows.line();
  bool const is_plain = rows.digits(0) > 0 && find_spectrum_header(rows).line == 0;
  double const lowest = rows.number(1, "weight");
  SpectrumTable table;
  while (rows.next()) table.add_row(rows);
  if (table.rows.empty()) return false;
  Likeness const likeness = likeness_to_gate(*mode, lowest, table.rows);
  if (likeness == (is_plain ? Likeness::some : Likeness::great)) {
    rows.fail_at(line, R"(this may be a row, or GATE's mode and lowest energy; )"
                       R"(give primaries.energy.format: "columns" or "gate")");
  }
  return likeness == Likeness::great;
}

SpectrumTable read_gate(RowReader& rows, SpectrumKeys const& keys) {
  auto const mode = static_cast<int>(find_gate_header(rows).value_or(0));
  if (mode == 0) rows.fail("expected GATE's mode, from 1 to 3, and a lowest energy");
  double const lowest = rows.number(1, "lowest energy");
  SpectrumTable table;
  while (rows.next()) {
    if (rows.cells().size() > 2) rows.fail("expected two columns, an energy and a weight");
    table.add_row(rows);
  }
  table.interpolated = mode == gate_interpolated;
  if (mode == gate_histogram) {
    // GATE multiplies each weight by its bin's width.
    table.weights = Weights::density;
    table.start_bins_at(lowest, rows);
  }
  table.unit = &unit_of_format(table, keys, rows, "MeV");
  return table;
}

}  // namespace shower::tables
