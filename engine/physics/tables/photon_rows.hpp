#pragma once

#include <vector>

#include "physics/tables/medium_model.hpp"
#include "physics/tables/tables.hpp"

namespace shower {

/// The photon's tables in one material.
struct PhotonRows {
  std::vector<PhotonRow> rows;  ///< One for each cell from `first_octave`, then the chained ones.
  std::vector<ShellShare> shells;
  std::vector<std::pair<int, std::size_t>> absorbers;  ///< Beside `shells`: Z, and which subshell.
  std::array<std::vector<Line>, further_count> further;  ///< Beside `rows`.
};

/// For energies below 2^`end_octave`.
PhotonRows make_photon_rows(MediumModel const& model, int end_octave);

}  // namespace shower
