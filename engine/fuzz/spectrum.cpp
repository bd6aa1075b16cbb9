#include "fuzz/fuzz.hpp"
#include "io/spectrum_file.hpp"

void shower::fuzz::parse(std::string_view input) {
  for (auto const [energy, weight] : read_spectrum(write("spectrum.csv", input), {}, true).rows) {
    require(weight >= 0 && energy >= 0 && energy <= max_primary_energy, "a row is out of range");
  }
}
