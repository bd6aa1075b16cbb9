#include "io/tables/spectra/spectrum_table.hpp"

#include <algorithm>
#include <cmath>

#include "transport/problem.hpp"

namespace shower::tables {
namespace {

using TableRow = SpectrumTable::Row;

/// So small a share of a spectrum may lie below the lowest energy, and is left out.
constexpr double negligible_share = 1e-6;

bool is_density(Weights weights) {
  return weights == Weights::density || weights == Weights::energy_fluence_density;
}

void check_values(SpectrumTable const& table, RowReader const& reader) {
  if (table.rows.empty()) {
    reader.fail("the spectrum has no rows of an energy and a weight, as bare numbers");
  }
  for (auto const& [energy, weight, line, end] : table.rows) {
    if (energy < 0) reader.fail_at(line, fmt::format("the energy '{}' is negative", energy));
    if (weight < 0) reader.fail_at(line, fmt::format("the weight '{}' is negative", weight));
    if (weight > 1e100) reader.fail_at(line, "the weight is above the limit of 1e100");
    if (table.energies == Energies::ranges && end < energy) {
      reader.fail_at(line, fmt::format("the bin ends at {}, below its start at {}", end, energy));
    }
  }
}

/// Gives each row the edges of its bin. Uneven centres do not show those, and stay points.
void find_edges(SpectrumTable& table, RowReader const& reader) {
  auto& rows = table.rows;
  std::optional<double> const step = even_step(rows);
  bool const are_lower = table.energies == Energies::lower_edges;
  if (are_lower || table.energies == Energies::upper_edges) {
    TableRow& open = are_lower ? rows.back() : rows.front();
    if (open.weight > 0 && !step) {
      reader.fail_at(open.line,
                     fmt::format("the bins are uneven, so this one's {} edge is not known; add a "
                                 "row with that energy and a weight of 0",
                                 are_lower ? "upper" : "lower"));
    }
    double edge = rows.front().energy - step.value_or(0);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      TableRow& row = rows[i];
      if (are_lower) {
        row.end = &row == &open ? row.energy + step.value_or(0) : rows[i + 1].energy;
      } else {
        row.end = row.energy;
        row.energy = std::exchange(edge, row.end);
      }
    }
  } else if (table.energies == Energies::centres && step) {
    for (TableRow& row : rows) {
      row.end = row.energy + *step / 2;
      row.energy -= *step / 2;
    }
  } else {
    if (is_density(table.weights) && !step && rows.size() > 1) {
      reader.fail_at(0,
                     "the weights are a density and the energies are unevenly spaced; give both "
                     "edges of each bin, or primaries.energy.interpolate: true");
    }
    return;
  }
  table.energies = Energies::ranges;
}

/// A row in MeV, with a weight that counts particles.
Spectrum::Row convert_row(SpectrumTable const& table, TableRow const& row) {
  double const energy = table.unit->convert(std::max(row.energy, 0.0));
  double const width =
      table.energies == Energies::ranges ? table.unit->convert(row.end) - energy : 0;
  double weight = row.weight;
  if (table.energies == Energies::ranges && is_density(table.weights)) weight *= width;
  if (table.weights >= Weights::energy_fluence) {
    weight /= std::max(energy + width / 2, min_primary_energy);
  }
  return {energy, weight, width};
}

}  // namespace

void SpectrumTable::add_row(RowReader const& reader, std::size_t first) {
  rows.push_back(
      {reader.number(first, "energy"), reader.number(first + 1, "weight"), reader.line()});
}

void SpectrumTable::start_bins_at(double lowest, RowReader const& reader) {
  if (lowest < 0) reader.fail_at(0, "the lowest energy is negative");
  energies = Energies::ranges;
  for (Row& row : rows) {
    row.end = row.energy;
    row.energy = std::exchange(lowest, row.end);
  }
}

double SpectrumTable::highest() const {
  double most = 0;
  for (Row const& row : rows) {
    if (row.weight > 0) most = std::max({most, row.energy, row.end});
  }
  return most;
}

std::optional<double> even_step(std::span<TableRow const> rows) {
  if (rows.size() < 2) return std::nullopt;
  double const step =
      (rows.back().energy - rows.front().energy) / static_cast<double>(rows.size() - 1);
  // Files round their energies.
  auto const is_uneven = [&](TableRow const& low, TableRow const& high) {
    return !(std::abs(high.energy - low.energy - step) < 0.02 * step);
  };
  if (std::ranges::adjacent_find(rows, is_uneven) != rows.end()) return std::nullopt;
  return step;
}

Spectrum make_spectrum(SpectrumTable table, SpectrumKeys const& keys, RowReader const& reader) {
  check_values(table, reader);
  Spectrum spectrum;
  bool const has_edges = table.energies != Energies::points && table.energies != Energies::centres;
  if (has_edges) table.interpolated = false;
  spectrum.interpolated = table.interpolated.value_or(keys.interpolate.value_or(false));
  if (keys.interpolate && *keys.interpolate != spectrum.interpolated) {
    reader.fail_at(0, fmt::format("the file holds {}; leave out primaries.energy.interpolate",
                                  has_edges               ? "bins"
                                  : spectrum.interpolated ? "a density to interpolate"
                                                          : "lines"));
  }
  if (table.rows.front().energy > table.rows.back().energy) std::ranges::reverse(table.rows);
  std::ranges::stable_sort(table.rows, {}, &TableRow::energy);
  if (!spectrum.interpolated && table.energies != Energies::ranges) find_edges(table, reader);

  double total = 0;
  for (TableRow const& row : table.rows) {
    total += spectrum.rows.emplace_back(convert_row(table, row)).weight;
  }
  double too_soft = 0;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    auto& [energy, weight, width] = spectrum.rows[i];
    if (energy + width < min_primary_energy) too_soft += std::exchange(weight, 0);
    if (too_soft > negligible_share * total || !(energy + width <= max_primary_energy)) {
      TableRow const& row = table.rows[i];
      reader.fail_at(row.line, fmt::format("the energy, {} {}, is not from 1 keV to 1 TeV",
                                           std::max(row.energy, row.end), table.unit->name));
    }
  }
  if (total == 0) reader.fail_at(0, "all the weights are 0");
  auto const has_area = [](Spectrum::Row low, Spectrum::Row high) {
    return (low.weight + high.weight) * (high.energy - low.energy) > 0;
  };
  if (spectrum.interpolated &&
      std::ranges::adjacent_find(spectrum.rows, has_area) == spectrum.rows.end()) {
    reader.fail_at(0, "an interpolated spectrum needs two energies");
  }
  return spectrum;
}

}  // namespace shower::tables
