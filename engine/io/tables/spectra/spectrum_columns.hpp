#pragma once

#include <string>
#include <vector>

#include "io/tables/spectra/spectrum_table.hpp"

/// What the names of a spectrum's columns say.
namespace shower::tables {

enum class Role { unknown, energy, lower, centre, upper, width, weight, aside };

struct SpectrumColumn {
  std::string name;
  Role role = Role::unknown;
};

struct SpectrumHeader {
  std::vector<SpectrumColumn> columns;  ///< One for each cell of a row.
  std::size_t line = 0;                 ///< 0 if they have no names.
};

/// Looks in the notes. The reader stands at the first row.
SpectrumHeader find_spectrum_header(RowReader const& rows);

/// What a column of this name holds, or none if it is some other measure, or unclear.
std::optional<Weights> weights_named(std::string_view name);

/// Whether a text has a phrase such as "per keV" or "dN/dE".
bool speaks_of_density(std::span<Word const> words);
bool speaks_of_energy_fluence(std::span<Word const> words);

}  // namespace shower::tables
