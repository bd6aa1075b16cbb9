#include "io/energy_input.hpp"

#include "io/json_values.hpp"
#include "io/spectrum_file.hpp"

namespace shower {

void read_energy(JsonField const& energy, std::filesystem::path const& folder, Beam& beam) {
  if (!energy.is_object()) {
    beam.energy = energy.number(min_primary_energy, max_primary_energy, "MeV");
    return;
  }
  energy.expect_keys({"spectrum", "unit", "interpolate"});
  auto const unit = energy.find("unit");
  auto const interpolate = energy.find("interpolate");
  beam.spectrum = std::make_shared<Spectrum>(
      read_spectrum(energy.required("spectrum").path(folder),
                    unit ? std::optional(unit->choice(spectrum_units)) : std::nullopt,
                    interpolate && interpolate->boolean()));
  beam.energy = beam.spectrum->rows.back().energy;
}

Json describe_energy(Beam const& beam) {
  auto const& spectrum = beam.spectrum;
  if (!spectrum) return beam.energy;
  return {{"spectrum", spectrum->file.string()},
          {"unit", spectrum->unit},
          {"interpolate", spectrum->interpolated}};
}

}  // namespace shower
