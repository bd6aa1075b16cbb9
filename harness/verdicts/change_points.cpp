#include "verdicts/change_points.hpp"

#include <algorithm>
#include <cmath>

#include "verdicts/timing.hpp"

namespace bench {
namespace {

constexpr double step_alpha = 0.01;
constexpr std::size_t least_side = 2;

/// The variance of one value, from the differences between neighbours. Those that steps and spikes
/// make, which stand far out from the median one, are left out.
Measured noise_of(std::vector<double> const& values) {
  std::vector<double> sizes;
  for (std::size_t i = 1; i < values.size(); ++i)
    sizes.push_back(std::abs(values[i] - values[i - 1]));
  double const limit = 8 * median(sizes);
  std::erase_if(sizes, [&](double size) { return size > limit; });
  double const squares = sum_of(sizes, [](double size) { return size * size; });
  // Neighbouring differences share a value.
  return {0, std::max(squares / (2 * sizes.size()), 1e-12), 2.0 / 3 * sizes.size()};
}

/// Binary segmentation by the largest t, over overlapping windows of every power of two in length,
/// so that a short episode in a long series is found too (Kovacs et al., 2023).
class Scan {
 public:
  Scan(std::vector<double> values, std::size_t series) : noise_(noise_of(values)) {
    // A single night that stands out is no change of level.
    double const spike = 4 * std::sqrt(noise_.variance);
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::size_t const first = std::clamp<std::size_t>(i, 1, values.size() - 2) - 1;
      double const usual = median({values[first], values[first + 1], values[first + 2]});
      sums_.push_back(sums_.back() + (std::abs(values[i] - usual) > spike ? usual : values[i]));
    }
    tests_ = series * values.size() * std::log2(values.size());
  }

  Measured step(std::size_t begin, std::size_t at, std::size_t end) const {
    double const left = at - begin;
    double const right = end - at;
    return {(sums_[end] - sums_[at]) / right - (sums_[at] - sums_[begin]) / left,
            noise_.variance * (1 / left + 1 / right), noise_.freedom};
  }

  bool is_real(Measured const& change) const {
    return std::abs(change.value) > least_change &&
           2 * (change.value > 0 ? change : -change).p_above() * tests_ < step_alpha;
  }

  void divide(std::size_t begin, std::size_t end, std::vector<std::size_t>& cuts) const {
    Measured best{0, 1, 0};
    std::size_t cut = 0;
    for (std::size_t length = end - begin; length >= 2 * least_side; length /= 2) {
      for (std::size_t start = begin; start < end; start += length / 2) {
        std::size_t const first = std::min(start, end - length);
        for (std::size_t at = first + least_side; at + least_side <= first + length; ++at) {
          Measured const change = step(first, at, first + length);
          if (change.value * change.value * best.variance <=
              best.value * best.value * change.variance)
            continue;
          best = change;
          cut = at;
        }
      }
    }
    if (!is_real(best)) return;
    divide(begin, cut, cuts);
    cuts.push_back(cut);
    divide(cut, end, cuts);
  }

 private:
  Measured noise_;
  std::vector<double> sums_{0};
  double tests_;
};

}  // namespace

std::vector<ChangePoint> find_change_points(std::vector<double> const& values, std::size_t series) {
  if (values.size() < 2 * least_side) return {};
  Scan const scan(values, series);
  std::vector<std::size_t> cuts = {0};
  scan.divide(0, values.size(), cuts);
  cuts.push_back(values.size());
  std::vector<ChangePoint> points;
  for (std::size_t i = 1; i + 1 < cuts.size(); ++i) {
    Measured const change =
        scan.step(points.empty() ? 0 : points.back().index, cuts[i], cuts[i + 1]);
    if (std::abs(change.value) > least_change) points.push_back({cuts[i], change});
  }
  return points;
}

}  // namespace bench
