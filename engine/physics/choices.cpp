#include "physics/choices.hpp"

namespace shower {

std::vector<Choice> make_choices(std::vector<std::pair<std::uint16_t, double>> weights) {
  double total = 0;
  for (auto const& [outcome, weight] : weights) total += weight;
  std::vector<Choice> choices;
  std::vector<std::size_t> light;
  std::vector<std::size_t> heavy;
  for (auto& [outcome, weight] : weights) {
    weight *= static_cast<double>(weights.size()) / total;
    (weight < 1 ? light : heavy).push_back(choices.size());
    choices.push_back({1, outcome, outcome});
  }
  while (!light.empty() && !heavy.empty()) {
    std::size_t const taker = light.back();
    auto& [outcome, weight] = weights[heavy.back()];
    light.pop_back();
    choices[taker].share = static_cast<float>(weights[taker].second);
    choices[taker].alias = outcome;
    weight -= 1 - weights[taker].second;
    if (weight >= 1) continue;
    light.push_back(heavy.back());
    heavy.pop_back();
  }
  return choices;
}

}  // namespace shower
