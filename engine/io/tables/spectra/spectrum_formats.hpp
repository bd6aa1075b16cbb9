#pragma once

#include "io/tables/spectra/spectrum_table.hpp"

/// For each format of spectra, whether a file has it, and its reader. Both start at the first line.
namespace shower::tables {

bool is_spekpy(RowReader& rows);
SpectrumTable read_spekpy(RowReader& rows, SpectrumKeys const& keys);

bool is_spekcalc(RowReader& rows);
SpectrumTable read_spekcalc(RowReader& rows, SpectrumKeys const& keys);

bool is_egsnrc(RowReader& rows);
SpectrumTable read_egsnrc(RowReader& rows, SpectrumKeys const& keys);

bool is_mcgpu(RowReader& rows);
SpectrumTable read_mcgpu(RowReader& rows, SpectrumKeys const& keys);

/// Fails for a file that may as well be plain columns.
bool is_gate(RowReader& rows);
SpectrumTable read_gate(RowReader& rows, SpectrumKeys const& keys);

SpectrumTable read_spectrum_columns(RowReader& rows, SpectrumKeys const& keys);

}  // namespace shower::tables
