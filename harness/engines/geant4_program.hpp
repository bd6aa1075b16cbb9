#pragma once

#include "support/files.hpp"

namespace bench {

/// The program that runs the Geant4 modes. It lies beside `shower-sim`, where Geant4 was found.
inline constexpr char geant4_program_name[] = "shower-g4";

inline Path geant4_program_beside(Path const& engine) {
  return engine.parent_path() / geant4_program_name;
}

}  // namespace bench
