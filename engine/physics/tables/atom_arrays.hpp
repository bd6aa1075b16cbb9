#pragma once

#include <map>
#include <vector>

#include "materials/material.hpp"
#include "physics/photon/bound_compton.hpp"

namespace shower {

/// The subshells of a run's elements, and the media's shares of them. They serve both precisions.
struct AtomArrays {
  std::vector<AtomShell> shells;
  std::vector<Choice> choices;
  std::vector<std::uint16_t> absorbers;
  std::vector<BoundElectrons> media;
  std::map<int, std::uint16_t> first_shells;  ///< By Z.
  RelaxationRule rule{};

  /// The index in `shells` of one of an element's `photoelectric_subshells`, which it adds if need
  /// be.
  std::uint16_t shell(int z, std::size_t subshell);

  /// Null for a vacuum.
  void add_medium(Material const* material);
};

}  // namespace shower
