#include "physics/tables/lepton_rows.hpp"

#include <algorithm>
#include <functional>
#include <optional>

#include "core/error.hpp"
#include "physics/scattering/elastic_model.hpp"
#include "physics/scattering/urban_mean_free_path.hpp"

namespace shower {
namespace {

constexpr int first_lepton_cell = LeptonGrid::octave(first_octave);

/// The models at one node of the grid.
struct Node {
  double energy;
  double lambda;
  double thickness_factor;
  double radiative_loss;
  double stopping_power;
  double bremsstrahlung;
  double ionisation;
  double annihilation;
  MediumModel::Further further;
};

Node evaluate(MediumModel const& model, Particle lepton, double energy, double lambda) {
  double const radiative = model.radiative_loss(lepton, energy);
  return {
      energy,
      lambda,
      lepton == Particle::positron ? positron_thickness_factor(model.material().mean_z, energy) : 1,
      radiative,
      model.collision_loss(lepton, energy) + radiative,
      model.bremsstrahlung(lepton, energy),
      model.ionisation(lepton, energy),
      model.annihilation(lepton, energy),
      model.further(lepton, energy)};
}

/// Urban's mean free path has a kink at the tracking cut. No step begins below that, so the cell
/// that holds it follows the part above.
void straighten_first_cell(MediumModel const& model, Particle lepton, std::vector<Node>& nodes) {
  std::size_t const cell = LeptonGrid::cell(tracking_cut) - first_lepton_cell;
  Node& low = nodes[cell];
  Node const& high = nodes[cell + 1];
  low.lambda = math::lerp(transport_mean_free_path(model.material(), lepton, tracking_cut),
                          high.lambda, (low.energy - tracking_cut) / (high.energy - tracking_cut));
}

Line between(double low, double high) { return {low, high - low}; }

RateRow rate_row(Node const& low, Node const& high) {
  return {between(low.bremsstrahlung, high.bremsstrahlung),
          between(low.bremsstrahlung + low.ionisation, high.bremsstrahlung + high.ionisation),
          between(low.bremsstrahlung + low.ionisation + low.annihilation,
                  high.bremsstrahlung + high.ionisation + high.annihilation),
          between(low.thickness_factor, high.thickness_factor)};
}

/// The sum of each process's greatest cross section from 80% of the cell's energy to its end.
double cross_section_bound(std::vector<Node> const& nodes, std::size_t cell) {
  auto const greatest = [&](auto const& of) {
    double most = 0;
    for (std::size_t i = cell + 1; i > 0 && nodes[i].energy > 0.8 * nodes[cell].energy; --i) {
      most = std::max({most, std::invoke(of, nodes[i]), std::invoke(of, nodes[i - 1])});
    }
    return most;
  };
  double bound =
      greatest(&Node::bremsstrahlung) + greatest(&Node::ionisation) + greatest(&Node::annihilation);
  for (int i = 0; i < further_count; ++i) {
    bound += greatest([i](Node const& node) { return node.further[i]; });
  }
  return bound;
}

/// Cubics that match the range's parabolas in value, and the stopping power in slope.
void invert_ranges(std::vector<Node> const& nodes, LeptonRows& rows) {
  struct Point {
    double energy;
    double stopping_power;
  };
  std::size_t cell = 0;
  auto const point_at = [&](double range) {
    while (cell + 1 < rows.steps.size() && rows.steps[cell + 1].range[0] <= range) ++cell;
    auto const& [start, linear, quadratic] = rows.steps[cell].range;
    double const rise = range - start;
    double const f = 2 * rise / (linear + math::sqrt(linear * linear + 4 * quadratic * rise));
    return Point{math::lerp(nodes[cell].energy, nodes[cell + 1].energy, f),
                 rows.steps[cell].stopping_power(f)};
  };
  rows.first_range_cell =
      LeptonGrid::cell(rows.steps[LeptonGrid::cells_per_octave / 2].range[0]) + 1;
  Point low = point_at(LeptonGrid::node(rows.first_range_cell));
  for (int i = rows.first_range_cell; LeptonGrid::node(i + 1) <= rows.steps.back().range[0]; ++i) {
    Point const high = point_at(LeptonGrid::node(i + 1));
    double const width = LeptonGrid::node(i + 1) - LeptonGrid::node(i);
    double const rise = high.energy - low.energy;
    double const a = low.stopping_power * width;
    double const b = high.stopping_power * width;
    rows.inverse_ranges.push_back({{low.energy, a, 3 * rise - 2 * a - b, a + b - 2 * rise}});
    low = high;
  }
}

void add_elastic(ElasticModel const& model, std::vector<Node> const& nodes, LeptonRows& rows) {
  rows.warps = model.warps();
  for (std::size_t cell = 0; cell + 1 < nodes.size(); ++cell) {
    Node const& low = nodes[cell];
    Node const& high = nodes[cell + 1];
    rows.elastic.push_back(
        model.row(low.energy, high.energy, between(1 / low.lambda, 1 / high.lambda)));
  }
}

/// A track takes its whole range in one step if its bound gives no candidate in that. So where that
/// is likely, the bound is raised to its mean over the range, if the cross sections rise on the
/// way.
void bound_whole_ranges(std::vector<StepRow>& steps) {
  constexpr double most_candidates = 6;
  double candidates = 0;
  for (StepRow& row : steps) {
    auto const& [start, linear, quadratic] = row.range;
    if (start > final_range) return;
    double const own = row.bound;
    row.bound = math::max(own, math::min(candidates, most_candidates) / start);
    candidates += own * (linear + quadratic);
  }
}

}  // namespace

LeptonRows make_lepton_rows(MediumModel const& model, Particle lepton, int end_octave) {
  std::optional<ElasticModel> elastic;
  if (model.is_precise()) elastic.emplace(model.material(), lepton, model.electron_cut());
  // One more octave, so that the inverse table covers the longest range.
  std::vector<Node> nodes;
  for (int cell = first_lepton_cell; cell <= LeptonGrid::octave(end_octave + 1); ++cell) {
    double const energy = LeptonGrid::node(cell);
    nodes.push_back(evaluate(model, lepton, energy,
                             elastic ? 1 / elastic->transport(energy)
                                     : transport_mean_free_path(model.material(), lepton, energy)));
    if (nodes.back().stopping_power <= nodes.back().radiative_loss) {
      throw InputError(
          "material '{}': a mean excitation energy of {:.4g} eV is too high to give a stopping "
          "power",
          model.material().name, model.material().mean_excitation_energy / units::eV);
    }
  }
  if (!elastic) straighten_first_cell(model, lepton, nodes);
  // Geant4's range begins at 100 eV, with a stopping power that goes as the root of the energy.
  constexpr double origin = 100 * units::eV;
  double const origin_power = model.collision_loss(lepton, origin);
  double range = 2 * math::sqrt(origin * nodes[0].energy) / origin_power;

  LeptonRows rows;
  for (std::size_t cell = 0; cell + 1 < nodes.size(); ++cell) {
    Node const& low = nodes[cell];
    Node const& high = nodes[cell + 1];
    double const width = high.energy - low.energy;
    auto const slowness = [&](double f) {
      double const energy = math::fma(f, width, low.energy);
      if (energy < origin) return width / (origin_power * math::sqrt(energy / origin));
      return width / (model.collision_loss(lepton, energy) +
                      math::lerp(low.radiative_loss, high.radiative_loss, f));
    };
    double const middle = slowness(0.5);
    double const first_half = (slowness(0) + 4 * slowness(0.25) + middle) / 12;
    double const second_half = (middle + 4 * slowness(0.75) + slowness(1)) / 12;
    rows.steps.push_back({between(low.lambda, high.lambda),
                          between(low.stopping_power, high.stopping_power),
                          {range, 3 * first_half - second_half, 2 * (second_half - first_half)},
                          cross_section_bound(nodes, cell)});
    Line sum = rows.rates.emplace_back(rate_row(low, high)).annihilation;
    for (int i = 0; i < further_count; ++i) {
      sum = {sum.start + low.further[i], sum.slope + (high.further[i] - low.further[i])};
      rows.further[i].push_back(sum);
    }
    range += first_half + second_half;
  }
  invert_ranges(nodes, rows);
  if (elastic) {
    add_elastic(*elastic, nodes, rows);
    bound_whole_ranges(rows.steps);
  }
  return rows;
}

}  // namespace shower
