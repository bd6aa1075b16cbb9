#include "io/images/density_bins.hpp"

#include <array>
#include <cmath>

namespace shower {
namespace {

constexpr std::size_t max_labels = 256;
/// The copies' densities differ by powers of 2^(1/3), up to this one either way.
constexpr int farthest_step = 30;
constexpr double log_step = 0.23104906018664842;

/// Something for each material and each step from its density.
template<class T>
using ByStep = std::vector<std::array<T, 2 * farthest_step + 1>>;

/// Labels for the steps in use, rounded to multiples of `stride`. Adds the materials for them.
ByStep<std::size_t> assign_labels(ByStep<bool> const& used, int stride,
                                  std::vector<Material>& materials) {
  ByStep<std::size_t> labels(used.size());
  for (std::size_t own = 0; own < used.size(); ++own) {
    long last = 0;
    for (int step = -farthest_step; step <= farthest_step; ++step) {
      if (!used[own][step + farthest_step]) continue;
      long const rounded = stride * std::lround(static_cast<double>(step) / stride);
      if (rounded != 0 && rounded != last) {
        materials.push_back(
            compressed(materials[own], math::exp(log_step * static_cast<double>(rounded))));
      }
      last = rounded;
      labels[own][step + farthest_step] = rounded == 0 ? own : materials.size() - 1;
    }
  }
  return labels;
}

}  // namespace

void relabel_by_density(model::Voxels& voxels, std::vector<Material>& materials) {
  ByStep<bool> used(materials.size());
  std::vector<std::uint8_t> steps(voxels.labels.size());
  for (std::size_t i = 0; i < steps.size(); ++i) {
    double const step =
        math::log(voxels.densities[i] / materials[voxels.labels[i]].density) / log_step;
    steps[i] =
        farthest_step + std::lround(math::clamp<double>(step, -farthest_step, farthest_step));
    used[voxels.labels[i]][steps[i]] = true;
  }
  ByStep<std::size_t> labels;
  for (int stride = 1; labels.empty() || materials.size() > max_labels; ++stride) {
    materials.resize(used.size());
    labels = assign_labels(used, stride, materials);
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    voxels.labels[i] = static_cast<std::uint8_t>(labels[voxels.labels[i]][steps[i]]);
  }
}

}  // namespace shower
