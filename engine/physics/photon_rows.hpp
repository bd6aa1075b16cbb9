#pragma once

#include <vector>

#include "physics/medium_model.hpp"
#include "physics/tables.hpp"

namespace shower {

/// The photon's tables in one material.
struct PhotonRows {
  std::vector<PhotonRow> rows;  ///< One for each cell from `first_octave`, then the chained ones.
  std::vector<ShellShare> shells;
  std::vector<Line> rayleigh;  ///< One for each row, if it is asked for.
};

/// For energies below 2^`end_octave`.
PhotonRows make_photon_rows(MediumModel const& model, int end_octave, bool with_rayleigh = false);

}  // namespace shower
