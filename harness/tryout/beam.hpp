#pragma once

#include "tryout/inspection.hpp"

namespace bench {

/// A beam of electrons.
struct Beam {
  Point position;
  Point direction;
};

/// Finds one that meets matter: thick, sensitive and in layers if there is such, and along a usual
/// axis if that is nearly as good. Throws `std::runtime_error` if the engine fails.
Beam choose_beam(Path const& program, Path const& geometry, Inspection const& inspection,
                 int threads);

/// In MeV: as high as still gives Geant4 some thousands of showers in so long.
double choose_energy(double core_seconds);

}  // namespace bench
