#pragma once

#include <array>
#include <optional>
#include <vector>

#include "io/tables/units.hpp"
#include "transport/source/spectrum.hpp"

namespace shower::tables {

/// What a row's energy is. With `ranges`, a row has both edges of its bin.
enum class Energies { points, lower_edges, centres, upper_edges, ranges };
inline constexpr std::array<std::string_view, 4> energies_names = {"points", "lower_edges",
                                                                   "centres", "upper_edges"};

/// What a row's weight is: of particles or of their energy, and in all or for each unit of energy.
enum class Weights { counts, density, energy_fluence, energy_fluence_density };
inline constexpr std::array<std::string_view, 4> weights_names = {
    "counts", "density", "energy_fluence", "energy_fluence_density"};

/// A spectrum as a file of any format gives it.
struct SpectrumTable {
  struct Row {
    double energy;
    double weight;
    std::size_t line;
    double end = 0;  ///< Only of a range.
  };

  std::vector<Row> rows;
  Unit const* unit = nullptr;
  Energies energies = Energies::points;
  Weights weights = Weights::counts;
  std::optional<bool> interpolated{};  ///< None if the input may choose.

  /// Adds the energy and the weight in a line's cells from `first` on.
  void add_row(RowReader const& reader, std::size_t first = 0);
  /// Makes ranges of rows that give upper edges, in rising order.
  void start_bins_at(double lowest, RowReader const& reader);
  /// The greatest energy that has a weight, in the file's unit.
  [[nodiscard]] double highest() const;
};

/// The step between rows in rising order, or none if it is uneven.
std::optional<double> even_step(std::span<SpectrumTable::Row const> rows);

/// Checks a table, and gives its lines, bins or density in MeV. `reader` is for the messages.
Spectrum make_spectrum(SpectrumTable table, SpectrumKeys const& keys, RowReader const& reader);

}  // namespace shower::tables
