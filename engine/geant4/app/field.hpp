#pragma once

#include <G4FieldManager.hh>
#include <G4MagneticField.hh>

#include "transport/problem.hpp"

namespace shower::g4 {

/// Null if the problem has none.
G4MagneticField* make_field(Problem const& problem);

/// Gives a manager the field, with Geant4's default integrator. Its chords are as fine as the
/// engine's, or finer where the geometry, which must be complete, has thin volumes.
void configure(G4FieldManager& manager, G4MagneticField* field);

/// Geant4's integrator damps a gyration, and over thousands of turns would change its pitch.
enum class Accuracy { usual, for_long_spiral };
void set_accuracy(G4FieldManager& manager, Accuracy accuracy);

}  // namespace shower::g4
