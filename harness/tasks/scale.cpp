#include "tasks/scale.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace bench {
namespace {

/// Those given or else the powers of two below `most`, and `most`.
std::vector<ScalingPoint> points_of(std::vector<int> counts, int most) {
  if (counts.empty()) {
    for (int count = 1; count < most; count *= 2) counts.push_back(count);
    counts.push_back(std::max(most, 1));
  }
  std::ranges::sort(counts);
  std::vector<ScalingPoint> points;
  for (int const count : counts) {
    if (points.empty() || points.back().workers != count) points.push_back({count});
  }
  return points;
}

}  // namespace

std::vector<ScalingSeries> plan_series(ScaleOptions const& options, std::string const& mode,
                                       Hardware const& node) {
  Words over = options.over;
  if (!options.threads.empty()) over.emplace_back("threads");
  if (!options.ranks.empty()) over.emplace_back("ranks");
  auto const takes = [&](std::string const& name, bool can) {
    if (!can && contains(over, name)) {
      throw InputError("mode {} does not scale over {}; see docs/guides/scale.md", mode, name);
    }
    return can && passes_filters(over, name);
  };
  std::vector<ScalingSeries> plan;
  auto const add = [&](Workers workers, int threads_each, std::vector<ScalingPoint> const& points) {
    if (passes_filters(options.kinds, "strong")) {
      plan.push_back({workers, false, threads_each, points});
      if (workers == Workers::threads && points.back().workers > 1 && !needs_gpu(mode))
        plan.push_back({Workers::processes, false, 1, {points.back()}});
    }
    if (passes_filters(options.kinds, "weak"))
      plan.push_back({workers, true, threads_each, points});
  };
  if (takes("threads", mode == cpu_mode || needs_geant4(mode))) {
    add(Workers::threads, 1, points_of(options.threads, node.cores));
  }
  if (takes("ranks", !needs_geant4(mode))) {
    int const threads = options.threads_per_rank.value_or(1);
    int const on_node = needs_gpu(mode) ? static_cast<int>(node.gpus.size()) : node.cores / threads;
    auto const points = points_of(options.ranks, on_node * options.nodes);
    int const share = std::clamp(node.cores * options.nodes / points.back().workers, 1, node.cores);
    add(Workers::ranks, options.threads_per_rank.value_or(needs_gpu(mode) ? share : 1), points);
  }
  return plan;
}

}  // namespace bench
