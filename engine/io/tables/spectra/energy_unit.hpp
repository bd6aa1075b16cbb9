#pragma once

#include "io/tables/spectra/spectrum_table.hpp"

/// The unit of a spectrum's energies, once its rows have been read.
namespace shower::tables {

/// For a table of named columns, of which the energy's may have a unit.
Unit const& unit_of_columns(SpectrumTable const& table, SpectrumKeys const& keys,
                            RowReader const& rows, NamedUnit named);

/// For a format that has its own. Fails if the text or the input says otherwise, unless the input
/// gives both the format and the unit.
Unit const& unit_of_format(SpectrumTable const& table, SpectrumKeys const& keys,
                           RowReader const& rows, std::string_view own);

}  // namespace shower::tables
