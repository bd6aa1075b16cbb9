#include "geometry/solids/outline.hpp"

#include <algorithm>
#include <deque>

namespace shower {
namespace {

bool in_line(model::Corner a, model::Corner b, model::Corner c) {
  return (b.r - a.r) * (c.z - b.z) == (b.z - a.z) * (c.r - b.r);
}

}  // namespace

std::vector<model::Corner> anticlockwise(std::vector<model::Corner> const& outline) {
  std::deque<model::Corner> kept;
  auto const last_is_idle = [&kept](model::Corner next) {
    return kept.size() >= 2 && in_line(kept[kept.size() - 2], kept.back(), next);
  };
  for (model::Corner const corner : outline) {
    while (last_is_idle(corner)) kept.pop_back();
    kept.push_back(corner);
  }
  while (kept.size() > 3) {
    if (in_line(kept.back(), kept[0], kept[1])) {
      kept.pop_front();
    } else if (last_is_idle(kept.front())) {
      kept.pop_back();
    } else {
      break;
    }
  }

  double area = 0;
  model::Corner from = kept.back();
  for (model::Corner const to : kept) {
    area += (from.r + to.r) * (to.z - from.z);
    from = to;
  }
  if (area < 0) std::reverse(kept.begin(), kept.end());
  return {kept.begin(), kept.end()};
}

std::pair<model::Corner, model::Corner> extent(std::vector<model::Corner> const& outline) {
  model::Corner low{never, never};
  model::Corner high{-never, -never};
  for (auto const [r, z] : outline) {
    low = {std::min(low.r, r), std::min(low.z, z)};
    high = {std::max(high.r, r), std::max(high.z, z)};
  }
  return {low, high};
}

Range add_edges(std::vector<model::Corner> const& outline, Axis axis, std::vector<Edge>& edges) {
  Range range{static_cast<std::uint32_t>(edges.size()), 0};
  for (std::size_t i = 0; i < outline.size(); ++i) {
    model::Corner const from = outline[i];
    model::Corner const to = outline[(i + 1) % outline.size()];
    double const length = math::sqrt(math::square(to.r - from.r) + math::square(to.z - from.z));
    if (length == 0 || (axis == Axis::skipped && from.r == 0 && to.r == 0)) continue;
    edges.push_back(
        {from.r, from.z, to.z, (to.r - from.r) / length, (to.z - from.z) / length, length});
    ++range.count;
  }
  return range;
}

}  // namespace shower
