#include "transport/results/standard_errors.hpp"

#include <algorithm>
#include <numeric>

namespace shower {
namespace {

double inner(ByGroup<double> const& a, ByGroup<double> const& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void remove_projections(ByGroup<double>& vector, std::vector<ByGroup<double>> const& basis) {
  for (ByGroup<double> const& axis : basis) {
    double const part = inner(vector, axis);
    for (std::size_t group = 0; group < group_count; ++group) vector[group] -= part * axis[group];
  }
}

/// Over the groups of one class of events.
template<class T>
T class_sum(ByGroup<T> const& values, std::size_t first, std::size_t classes) {
  T sum = 0;
  for (std::size_t group = first; group < group_count; group += classes) sum += values[group];
  return sum;
}

}  // namespace

StandardErrors::StandardErrors(Intake const& intake) : intake_(intake), size_(intake.total_size()) {
  intake.sample ? count_classes() : fit_kinds();
}

/// A list of particles is cycled and not drawn, so the differences between its kinds are no part of
/// the error. A least-squares fit of each kind's mean takes them out.
void StandardErrors::fit_kinds() {
  constexpr double negligible = 1e-12;
  for (ByGroup<std::uint64_t> const& kind : intake_.kinds) {
    ByGroup<double> axis{};
    for (std::size_t group = 0; group < group_count; ++group) {
      if (kind[group] == 0) continue;
      axis[group] = static_cast<double>(kind[group]) / math::sqrt(intake_.size[group]);
    }
    double const whole = inner(axis, axis);
    remove_projections(axis, basis_);
    double const left = inner(axis, axis);
    if (left <= negligible * whole) continue;
    for (std::size_t group = 0; group < group_count; ++group) {
      axis[group] /= math::sqrt(left);
      leverage_[group] += math::square(axis[group]);
    }
    basis_.push_back(axis);
  }
  // A kind with a single primary shows no spread.
  if (std::ranges::max(leverage_) > 1 - 1e-6) return;
  freedom_ =
      static_cast<int>(group_count - std::ranges::count(intake_.members, 0) - std::ssize(basis_));
}

void StandardErrors::count_classes() {
  classes_ = intake_.sample->classes();
  int classes_in_use = 0;
  bool each_repeats = true;
  for (std::size_t first = 0; first < classes_; ++first) {
    int groups = 0;
    for (std::size_t group = first; group < group_count; group += classes_) {
      if (intake_.size[group] != 0 || intake_.energy[group] != 0) ++groups;
    }
    if (groups == 0) continue;
    ++classes_in_use;
    seed_freedom_ += groups - 1;
    each_repeats = each_repeats && groups > 1;
  }
  freedom_ = std::max(classes_in_use - 1, 0);
  if (!each_repeats) seed_freedom_ = 0;
}

/// Each residual is enlarged by what the fit took from it (MacKinnon and White's HC2).
double StandardErrors::gun_variance(ByGroup<double> excess) const {
  for (std::size_t group = 0; group < group_count; ++group) {
    if (intake_.members[group] > 0) excess[group] /= math::sqrt(intake_.size[group]);
  }
  remove_projections(excess, basis_);
  double variance = 0;
  for (std::size_t group = 0; group < group_count; ++group) {
    variance += intake_.size[group] * math::square(excess[group]) / (1 - leverage_[group]);
  }
  return variance;
}

/// That of a ratio of two sums over independent clusters.
double StandardErrors::sample_variance(ByGroup<double> const& excess) const {
  double squares = 0;
  for (std::size_t first = 0; first < classes_; ++first) {
    squares += math::square(class_sum(excess, first, classes_));
  }
  return squares * (freedom_ + 1) / freedom_;
}

/// The groups of a class hold the same events, in other passes.
double StandardErrors::seed_variance(ByGroup<double> const& excess) const {
  double variance = 0;
  for (std::size_t first = 0; first < classes_; ++first) {
    double const sum = class_sum(excess, first, classes_);
    std::uint64_t const members = class_sum(intake_.members, first, classes_);
    for (std::size_t group = first; group < group_count; group += classes_) {
      if (intake_.members[group] == members) continue;
      double const share =
          static_cast<double>(intake_.members[group]) / static_cast<double>(members);
      variance += math::square(excess[group] - share * sum) / (1 - share);
    }
  }
  return variance;
}

Estimate StandardErrors::estimate(ByGroup<double> const& sums, double total) const {
  if (intake_.primaries == 0) return {};
  Estimate result{total / size_, std::nullopt};
  ByGroup<double> excess{};
  for (std::size_t group = 0; group < group_count; ++group) {
    excess[group] = sums[group] - result.mean * intake_.size[group];
  }
  auto const error = [&](double variance) { return math::sqrt(variance) / math::abs(size_); };
  if (freedom_ > 0)
    result.sem = error(classes_ > 0 ? sample_variance(excess) : gun_variance(excess));
  if (seed_freedom_ > 0) result.seed_sem = error(seed_variance(excess));
  return result;
}

}  // namespace shower
