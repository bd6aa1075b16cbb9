#include "io/tables/spectra/spectrum_file.hpp"

#include "io/files/text_file.hpp"
#include "io/tables/format.hpp"
#include "io/tables/spectra/spectrum_formats.hpp"

namespace shower {
namespace tables {
namespace {

constexpr RowReader::Limits spectrum_limits{32 * mebibyte, 4'000'000, 4 * mebibyte};

constexpr std::array<Format<SpectrumTable, SpectrumKeys>, 6> spectrum_readers = {
    {{"spekpy", is_spekpy, read_spekpy},
     {"spekcalc", is_spekcalc, read_spekcalc},
     {"egsnrc", is_egsnrc, read_egsnrc},
     {"mcgpu", is_mcgpu, read_mcgpu},
     {"gate", is_gate, read_gate},
     {"columns", nullptr, read_spectrum_columns}}};

}  // namespace
}  // namespace tables

std::vector<std::string_view> spectrum_formats() { return names_of(tables::spectrum_readers); }

Spectrum read_spectrum(std::filesystem::path const& path, SpectrumKeys const& keys) {
  tables::RowReader rows(LineReader(path), tables::spectrum_limits);
  auto const& format = choose_format(tables::spectrum_readers, keys.format, rows);
  tables::SpectrumTable table = format.read(rows, keys);
  tables::Unit const* const unit = table.unit;
  Spectrum spectrum = make_spectrum(std::move(table), keys, rows);
  spectrum.file = path;
  spectrum.keys = keys;
  spectrum.keys.format = format.name;
  spectrum.keys.unit = unit->name;
  spectrum.keys.interpolate = spectrum.interpolated;
  return spectrum;
}

}  // namespace shower
