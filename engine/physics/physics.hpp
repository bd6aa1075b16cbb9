#pragma once

#include <map>
#include <span>
#include <vector>

#include "core/host_memory.hpp"
#include "materials/material.hpp"
#include "physics/processes.hpp"
#include "physics/tables.hpp"

namespace shower {

/// Thinner matter, in g/cm^3, has no physics: a kilometre of it takes less than 1e-8 eV.
inline constexpr double vacuum_density = 1e-20;

struct MediumRequest {
  Material const* material;
  double electron_range_cut;
  double photon_range_cut;
  ProcessScales scales{};
};

/// Builds and owns the physics tables.
class Physics {
 public:
  /// For particles that begin with at most `highest_energy`. No value depends on that or on
  /// `threads`.
  Physics(std::span<MediumRequest const> media, double highest_energy, int threads);

  /// `place(vector)` gives the address at which transport will read that array.
  template<class Place = InHostMemory>
  [[nodiscard]] PhysicsView view(Place&& place = {}) const {
    return {place(media_),       place(step_rows_),      place(rate_rows_),    place(inverse_rows_),
            place(photon_rows_), place(shells_),         place(constituents_), place(shares_),
            place(elements_),    place(seltzer_berger_), place(normal_)};
  }

 private:
  struct Parts;

  void add_medium(Parts const& parts);
  std::uint32_t element_index(int z);

  std::vector<MediumTables> media_;
  std::vector<StepRow> step_rows_;
  std::vector<RateRow> rate_rows_;
  std::vector<InverseRangeRow> inverse_rows_;
  std::vector<PhotonRow> photon_rows_;
  std::vector<ShellShare> shells_;
  std::vector<std::uint32_t> constituents_;
  std::vector<float> shares_;
  std::vector<Element> elements_;
  std::vector<SeltzerBergerTable> seltzer_berger_;
  std::vector<NormalTable> normal_;
  std::map<int, std::uint32_t> element_indices_;
};

}  // namespace shower
