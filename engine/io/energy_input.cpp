#include "io/energy_input.hpp"

#include "io/json_values.hpp"
#include "io/spectrum_file.hpp"
#include "io/tables/spectrum_table.hpp"

namespace shower {

void read_energy(JsonField const& energy, std::filesystem::path const& folder, Beam& beam) {
  if (!energy.is_object()) {
    beam.energy = energy.number(min_primary_energy, max_primary_energy, "MeV");
    return;
  }
  energy.expect_keys(
      {"spectrum", "format", "unit", "energies", "weights", "column", "interpolate"});
  SpectrumKeys keys{read_choice(energy, "format", spectrum_formats()),
                    read_choice(energy, "unit", tables::energies.names()),
                    read_choice(energy, "energies", tables::energies_names),
                    read_choice(energy, "weights", tables::weights_names)};
  if (auto const interpolate = energy.find("interpolate"))
    keys.interpolate = interpolate->boolean();
  if (auto const column = energy.find("column")) keys.column = column->whole_number(1, 1000);
  beam.spectrum =
      std::make_shared<Spectrum>(read_spectrum(energy.required("spectrum").path(folder), keys));
  beam.energy = 0;
  for (Spectrum::Row const& row : beam.spectrum->rows) {
    beam.energy = std::max(beam.energy, row.energy + row.width);
  }
  if (beam.spectrum->keys.format == "columns") return;
  for (char const* const key : {"energies", "weights", "column"}) {
    if (auto const field = energy.find(key)) {
      field->fail(fmt::format(R"(the file's format, {}, settles this; leave it out, or give )"
                              R"("format": "columns")",
                              beam.spectrum->keys.format));
    }
  }
}

Json describe_energy(Beam const& beam) {
  auto const& spectrum = beam.spectrum;
  if (!spectrum) return beam.energy;
  SpectrumKeys const& keys = spectrum->keys;
  return {{"spectrum", spectrum->file.string()},
          {"format", keys.format},
          {"unit", keys.unit},
          {"energies", or_null(keys.energies)},
          {"weights", or_null(keys.weights)},
          {"column", or_null(keys.column)},
          {"interpolate", spectrum->interpolated}};
}

}  // namespace shower
