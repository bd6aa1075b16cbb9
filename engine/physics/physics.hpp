#pragma once

#include <map>
#include <span>
#include <vector>

#include "core/host_memory.hpp"
#include "materials/material.hpp"
#include "physics/tables/atom_arrays.hpp"
#include "physics/tables/tables.hpp"

namespace shower {

/// Thinner matter, in g/cm^3, has no physics: a kilometre of it takes less than 1e-8 eV.
inline constexpr double vacuum_density = 1e-20;

struct MediumRequest {
  Material const* material;
  double electron_range_cut;
  double photon_range_cut;
};

/// What a `BasicFurtherView` points to. All are empty if the process is off.
template<class Real>
struct FurtherArrays {
  std::vector<BasicLine<Real>> lines;
  std::vector<std::uint32_t> shares;
  std::vector<std::byte> tables;
};

/// What a `BasicPhysicsView` points to.
template<class Real>
struct PhysicsArrays {
  std::vector<BasicMediumTables<Real>> media;
  std::vector<BasicStepRow<Real>> step_rows;
  std::vector<BasicRateRow<Real>> rate_rows;
  std::vector<BasicInverseRangeRow<Real>> inverse_rows;
  std::vector<BasicPhotonRow<Real>> photon_rows;
  std::vector<ShellShare> shells;
  std::vector<std::uint32_t> constituents;
  std::vector<float> shares;
  std::vector<BasicElement<Real>> elements;
  std::vector<BasicSeltzerBergerTable<Real>> seltzer_berger;
  std::vector<BasicNormalTable<Real>> normal;
  std::array<FurtherArrays<Real>, further_count> further{};
  PhysicsList list = PhysicsList::basic;
  std::vector<BasicElasticRow<Real>> elastic_rows{};
  std::vector<BasicWarpRow<Real>> warp_rows{};
  AtomArrays atoms{};

  template<class Place>
  [[nodiscard]] BasicPhysicsView<Real> view(Place&& place) const {
    BasicPhysicsView<Real> view{place(media),          place(step_rows),   place(rate_rows),
                                place(inverse_rows),   place(photon_rows), place(shells),
                                place(constituents),   place(shares),      place(elements),
                                place(seltzer_berger), place(normal)};
    for (int i = 0; i < further_count; ++i) {
      auto const& [lines, own_shares, tables] = further[i];
      if (!lines.empty()) view.further[i] = {place(lines), place(own_shares), place(tables)};
    }
    view.list = list;
    if (list == PhysicsList::precise) {
      view.elastic_rows = place(elastic_rows);
      view.warp_rows = place(warp_rows);
      view.atoms = {place(atoms.shells), place(atoms.choices), atoms.rule};
      view.absorbers = place(atoms.absorbers);
      view.bound_electrons = place(atoms.media);
    }
    return view;
  }
};

/// Builds and owns the physics tables.
class Physics {
 public:
  /// For particles that begin with at most `highest_energy`. No value depends on that or on
  /// `threads`.
  Physics(std::span<MediumRequest const> media, double highest_energy, int threads,
          ProcessChoices const& processes = {});

  /// `place(vector)` gives the address at which transport will read that array.
  template<class Place = InHostMemory>
  [[nodiscard]] PhysicsView view(Place&& place = {}) const {
    return arrays_.view(place);
  }

  [[nodiscard]] PhysicsArrays<double> const& arrays() const { return arrays_; }

  /// The highest total cross section of a photon in each cell of `PhotonGrid`.
  [[nodiscard]] std::vector<double> photon_bounds(std::size_t medium) const;

 private:
  struct Parts;

  void add_medium(Parts const& parts);
  void add_precise(Parts const& parts);
  void add_further(Parts const& parts, int process);
  std::uint32_t element_index(int z);

  ProcessChoices processes_;
  int end_octave_;
  PhysicsArrays<double> arrays_;
  std::map<int, std::uint32_t> element_indices_;
};

}  // namespace shower
