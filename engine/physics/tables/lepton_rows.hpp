#pragma once

#include <vector>

#include "physics/tables/medium_model.hpp"
#include "physics/tables/tables.hpp"

namespace shower {

/// The tables of one kind of lepton in one medium.
struct LeptonRows {
  std::vector<StepRow> steps;  ///< From `first_octave`, as are `rates`.
  std::vector<RateRow> rates;
  std::array<std::vector<Line>, further_count> further;  ///< Beside `rates`.
  std::vector<InverseRangeRow> inverse_ranges;
  int first_range_cell = 0;
  // Only `precise` has these.
  std::vector<ElasticRow> elastic;  ///< Beside `steps`.
  std::vector<WarpRow> warps;
};

/// For energies below 2^`end_octave`. No row depends on where the table ends.
LeptonRows make_lepton_rows(MediumModel const& model, Particle lepton, int end_octave);

}  // namespace shower
