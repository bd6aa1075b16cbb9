#include "studies/knobs.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace bench {
namespace {

std::vector<std::pair<std::string, std::vector<double>>> usual_values(std::string const& mode,
                                                                      int cores) {
  std::vector<std::pair<std::string, std::vector<double>>> knobs;
  if (needs_gpu(mode)) {
    knobs = {{"track_slots", {3e5, 1e6, 3e6, 1e7, 3e7}},
             {"primary_batch", {64, 1024}},
             {"secondary_factor", {0.5, 1, 2}},
             {"streams", {1, 2, 4}}};
  }
  auto const add_threads = [&](std::initializer_list<int> counts) {
    std::vector<double>& values = knobs.emplace_back("threads", std::vector<double>()).second;
    for (int const count : counts) values.push_back(std::max(count, 1));
  };
  if (mode == "mixed") {
    add_threads({1, cores / 2, cores - 2});
  } else if (mode == "gpu+g4") {
    // A thread that waits for the GPU leaves its core free.
    add_threads({cores / 2, cores, 2 * cores});
  } else if (!needs_gpu(mode)) {
    add_threads({cores / 2, 3 * cores / 4, cores});
  }
  if (mode == cpu_mode) knobs.push_back({"primary_batch", {1, 8, 64}});
  return knobs;
}

}  // namespace

std::vector<Knob> knobs_of(std::string const& mode, int cores, KnobValues const& given,
                           Settings const& defaults) {
  std::vector<Knob> knobs;
  for (auto const& [name, usual] : usual_values(mode, cores)) {
    Knob& knob = knobs.emplace_back(Knob{name, {}});
    bool const is_given = given.contains(name);
    if (!is_given) knob.values.emplace_back();
    for (std::optional<double> value : is_given ? given.at(name) : usual) {
      if (value == defaults.find(name)) value.reset();
      if (std::ranges::count(knob.values, value) == 0) knob.values.push_back(value);
    }
  }
  return knobs;
}

void require_knobs(std::string const& mode, KnobValues const& given, std::string_view option) {
  auto const knobs = knobs_of(mode, 1, {}, {});
  for (auto const& [name, values] : given) {
    if (std::ranges::count(knobs, name, &Knob::name) > 0) continue;
    throw InputError("{} {}: that setting does nothing in mode {}", option, name, mode);
  }
}

}  // namespace bench
