#include "fuzz/fuzz.hpp"
#include "io/tables/spectra/spectrum_file.hpp"

void shower::fuzz::parse(std::string_view input) {
  auto const path = write("spectrum.csv", input);
  Spectrum const spectrum = read_spectrum(path);
  for (auto const [energy, weight, width] : spectrum.rows) {
    require(weight >= 0 && energy >= 0 && width >= 0 && energy + width <= max_primary_energy,
            "a row is out of range");
  }
  read_spectrum(path, {.interpolate = true});
}
