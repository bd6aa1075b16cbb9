#include "physics/tables/atom_arrays.hpp"

#include <algorithm>
#include <iterator>

namespace shower {

std::uint16_t AtomArrays::shell(int z, std::size_t subshell) {
  auto const [entry, added] = first_shells.emplace(z, shells.size());
  if (added) {
    for (Subshell const& own : photoelectric_subshells(z)) {
      shells.push_back({static_cast<float>(own.binding_energy),
                        static_cast<float>(0.5 / own.profile),
                        static_cast<std::uint32_t>(choices.size()),
                        static_cast<std::uint16_t>(own.transitions.size()), entry->second});
      std::vector<std::pair<std::uint16_t, double>> weights;
      weights.reserve(own.transitions.size());
      for (auto const& [first, second, chance] : own.transitions) {
        weights.emplace_back(first | second << 8, chance);
      }
      std::ranges::copy(make_choices(std::move(weights)), std::back_inserter(choices));
    }
  }
  return static_cast<std::uint16_t>(entry->second + subshell);
}

void AtomArrays::add_medium(Material const* material) {
  BoundElectrons& medium = media.emplace_back();
  if (material == nullptr) return;
  std::vector<std::pair<std::uint16_t, double>> weights;
  for (auto const& [z, atoms] : material->elements) {
    for (int i = 0; i < BoundElectrons::node_count; ++i) {
      double const transfer =
          math::sqrt(BoundElectrons::Grid::node(BoundElectrons::first_cell + i));
      medium.freedom[i] +=
          static_cast<float>(atoms * scattering_function(z, transfer) / material->electron_density);
    }
    auto const& subshells = photoelectric_subshells(z);
    for (std::size_t i = 0; i < subshells.size(); ++i) {
      weights.emplace_back(shell(z, i), atoms * subshells[i].electrons);
    }
  }
  medium.first_choice = static_cast<std::uint32_t>(choices.size());
  medium.choice_count = static_cast<int>(weights.size());
  std::ranges::copy(make_choices(std::move(weights)), std::back_inserter(choices));
}

}  // namespace shower
