#pragma once

namespace shower::g4 {

/// The typical thickness of the thinnest solid of any logical volume, in Geant4's units.
double least_thickness();

}  // namespace shower::g4
