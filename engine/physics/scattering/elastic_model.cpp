#include "physics/scattering/elastic_model.hpp"

#include "materials/elements.hpp"
#include "physics/atom/element.hpp"
#include "physics/lepton/ionisation.hpp"
#include "physics/quadrature.hpp"

namespace shower {
namespace {

constexpr int cell_count = ElasticData::cell_count;

/// An energy's place among those of `ElasticData`.
double elastic_place(double energy) {
  return math::clamp(2 * (math::log(energy) / math::log(2.0) - ElasticData::first_octave), 0.0,
                     ElasticData::energy_count - 1.0);
}

/// The integral of w / (w + screening)^2 from 0.
double rutherford_moment(double w, double screening) {
  return math::log1p(w / screening) - w / (w + screening);
}

/// The same with a factor that depends on sin(theta / 2), between two such sines in one cell.
double weighted_moment(auto const& factor, double low, double high, double screening) {
  auto const density = [&](double sine) {
    double const w = 2 * sine * sine;
    return factor(sine) * 4 * sine * w / math::square(w + screening);
  };
  return integrate(density, low, high, 1);
}

/// A sharp end at this squared momentum gives the mean square angle of an exponential charge, whose
/// r.m.s. radius is 0.82 A^(1/3) + 0.58 fm.
double nuclear_limit(int z) {
  double const radius =
      0.82e-13 * math::pow(natural_elements()[z - 1].molar_mass, 1.0 / 3) + 0.58e-13;
  return 12 * math::square(hbar_c / radius) * math::exp(-11.0 / 6);
}

}  // namespace

ElasticModel::ElasticModel(Material const& material, Particle lepton, double cut)
    : material_(material), lepton_(lepton), cut_(cut) {
  for (auto const& [z, atoms] : material.elements) charge_ += atoms * z * z;
  for (auto const& [z, atoms] : material.elements) {
    double const share = atoms * z * z / charge_;
    log_nucleus_ += share * math::log(nuclear_limit(z));
    // Tsai's L' is the same integral of the scattering function.
    electron_screenings_.push_back(math::square(electron_mass<>) *
                                   math::exp(1 - 2 * make_element(z).inelastic));
    auto const data = elastic_data(z, lepton);
    for (std::size_t i = 0; i < data.size(); ++i) {
      means_[i].log_screening += share * math::log<double>(data[i].screening);
      for (int j = 0; j <= cell_count; ++j) means_[i].ratios[j] += share * data[i].ratios[j];
    }
  }
  for (int i = 0; i < ElasticData::energy_count; ++i) {
    add_warp(math::pow(2.0, ElasticData::first_octave + i / 2.0));
  }
}

double ElasticModel::Mean::ratio(double sine) const {
  int const cell = math::min(static_cast<int>(sine * cell_count), cell_count - 1);
  return math::lerp(ratios[cell], ratios[cell + 1], sine * cell_count - cell);
}

ElasticModel::Mean ElasticModel::mean_at(double energy) const {
  double const place = elastic_place(energy);
  int const below = math::min(static_cast<int>(place), ElasticData::energy_count - 2);
  Mean const& low = means_[below];
  Mean const& high = means_[below + 1];
  Mean mean{math::lerp(low.log_screening, high.log_screening, place - below)};
  for (int j = 0; j <= cell_count; ++j) {
    mean.ratios[j] = math::lerp(low.ratios[j], high.ratios[j], place - below);
  }
  return mean;
}

double ElasticModel::widest(double energy) const {
  return 2 / (1 + 4 * momentum_squared(energy) * math::exp(-log_nucleus_));
}

double ElasticModel::transport(double energy) const {
  Mean const mean = mean_at(energy);
  double const p2 = momentum_squared(energy);
  double const screening = math::exp(mean.log_screening) / (2 * p2);
  double const top = math::sqrt(widest(energy) / 2);
  double nuclear = rutherford_moment(widest(energy), screening);
  for (double low = 0; low < top; low += 1.0 / cell_count) {
    nuclear += weighted_moment([&](double sine) { return mean.ratio(sine) - 1; }, low,
                               math::min(low + 1.0 / cell_count, top), screening);
  }
  double sum = charge_ * nuclear;
  double const hardest = math::min(cut_, max_transfer(lepton_, energy)) * electron_mass<> / p2;
  for (std::size_t i = 0; i < electron_screenings_.size(); ++i) {
    auto const& [z, atoms] = material_.elements[i];
    sum += atoms * z * rutherford_moment(hardest, electron_screenings_[i] / (2 * p2));
  }
  return collision_constant * electron_mass<> / (p2 * beta_squared(energy)) * sum;
}

ElasticRow ElasticModel::row(double low, double high, Line transport) const {
  int const first = cell_count * static_cast<int>(std::lround(elastic_place((low + high) / 2)));
  // The strength gives the transport mean free path, and so takes in the collisions with electrons.
  auto const at = [&](double energy, double inverse_lambda) {
    double const screening =
        math::exp(mean_at(energy).log_screening) / (2 * momentum_squared(energy));
    double const w = widest(energy);
    double const top = math::sqrt(w / 2);
    double const gain = warps_[first + static_cast<int>(top * cell_count)].gain(top);
    return Collisions<double>{inverse_lambda / (rutherford_moment(w, screening) + gain), screening,
                              1 / (w + screening)};
  };
  auto const a = at(low, transport(0));
  auto const b = at(high, transport(1));
  return {{a.strength, b.strength - a.strength},
          {a.screening, b.screening - a.screening},
          {a.end, b.end - a.end},
          static_cast<double>(first)};
}

/// Rutherford's angle goes to that with as many of Mott's collisions above it.
void ElasticModel::add_warp(double energy) {
  Mean const mean = mean_at(energy);
  auto const density = [&](double sine) { return 2 * mean.ratio(sine) / (sine * sine * sine); };
  std::array<double, cell_count + 1> factors{};
  factors.front() = factors.back() = 1;
  constexpr double stride = 1.0 / (8 * cell_count);
  double sine = 1;
  double above = 0;
  for (int node = cell_count - 1; node > 0; --node) {
    double const inverse = math::square(static_cast<double>(cell_count) / node);
    double more = 0;
    while (above + (more = integrate(density, sine - stride, sine, 1)) < inverse - 1) {
      above += more;
      sine -= stride;
    }
    // Within a stride, the number is linear in 1 / sine^2.
    factors[node] = inverse / math::lerp(1 / math::square(sine), 1 / math::square(sine - stride),
                                         (inverse - 1 - above) / more);
  }
  double const screening = math::exp(mean.log_screening) / (2 * momentum_squared(energy));
  double gain = 0;
  for (int cell = 0; cell < cell_count; ++cell) {
    double const low = static_cast<double>(cell) / cell_count;
    auto const line = [&](double start, double rise) {
      return Line{start - rise * cell, rise * cell_count};
    };
    Line const factor = line(factors[cell], factors[cell + 1] - factors[cell]);
    double const rise = weighted_moment([&](double y) { return factor(y) - 1; }, low,
                                        low + 1.0 / cell_count, screening);
    warps_.push_back({factor, line(gain, rise)});
    gain += rise;
  }
}

}  // namespace shower
