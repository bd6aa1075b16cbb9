#pragma once

#include <G4FieldManager.hh>
#include <G4MagneticField.hh>

#include "transport/problem.hpp"

namespace shower::g4 {

/// Null if the problem has none.
G4MagneticField* make_field(Problem const& problem);

/// Gives a manager the field, with Geant4's default integrator at the accuracy of the references.
void configure(G4FieldManager& manager, G4MagneticField* field);

}  // namespace shower::g4
