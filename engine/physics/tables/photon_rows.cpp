#include "physics/tables/photon_rows.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <tuple>

#include "materials/atomic_data.hpp"
#include "physics/photon/pair_production.hpp"

namespace shower {
namespace {

/// The cumulative cross sections at one energy.
struct PhotonNode {
  double energy;
  double photoelectric;
  double compton;
  double total;
  MediumModel::Further further;
};

PhotonNode evaluate(MediumModel const& model, double energy) {
  double const photoelectric = model.photoelectric(energy);
  double const compton = photoelectric + model.compton(energy);
  MediumModel::Further further = model.further(Particle::photon, energy);
  double sum = compton;
  for (double& own : further) own = sum += own;
  return {energy, photoelectric, compton, sum + model.pair_production(energy), further};
}

Line between(PhotonNode const& low, PhotonNode const& high, auto const& value) {
  double const start = std::invoke(value, low);
  double const slope = (std::invoke(value, high) - start) / (high.energy - low.energy);
  return {start - slope * low.energy, slope};
}

/// The two sides of an edge are evaluated this far from it, and edges this close count as one.
constexpr double hair = 1e-7;

/// The energies at which a cross section jumps or begins.
std::set<double> find_edges(Material const& material) {
  std::set<double> edges{pair_threshold, pair_fit_limit};
  for (Constituent const& element : material.elements) {
    for (Subshell const& shell : photoelectric_subshells(element.z)) {
      edges.insert(shell.binding_energy);
    }
  }
  return edges;
}

/// Appends the shares of the subshells at one energy, and returns where they begin.
std::uint32_t add_shells(Material const& material, double energy, PhotonRows& rows) {
  std::vector<std::tuple<double, double, int, std::size_t>> parts;
  double total = 0;
  for (auto const& [z, atoms] : material.elements) {
    auto const& subshells = photoelectric_subshells(z);
    for (std::size_t i = 0; i < subshells.size(); ++i) {
      if (subshells[i].binding_energy > energy) continue;
      double const part = atoms * subshells[i].cross_section(energy);
      parts.emplace_back(part, subshells[i].binding_energy, z, i);
      total += part;
    }
  }
  std::ranges::sort(parts, std::greater{});
  std::vector<ShellShare>& shells = rows.shells;
  auto const first = static_cast<std::uint32_t>(shells.size());
  double sum = 0;
  for (auto const& [part, binding_energy, z, subshell] : parts) {
    sum += part;
    shells.push_back({static_cast<float>(sum / total), static_cast<float>(binding_energy)});
    rows.absorbers.emplace_back(z, subshell);
  }
  shells.back().cumulative = 2;
  return first;
}

/// Where the subshells' shares are next renewed. They change slowly, and hardly at all at high
/// energy.
double shares_end(double energy, std::set<double> const& edges) {
  double const end = energy < 1 * units::MeV ? OctaveGrid<2>::node(OctaveGrid<2>::cell(energy) + 1)
                                             : OctaveGrid<0>::node(OctaveGrid<0>::cell(energy) + 2);
  auto const edge = edges.upper_bound(energy);
  return edge == edges.end() ? end : math::min(end, *edge);
}

}  // namespace

PhotonRows make_photon_rows(MediumModel const& model, int end_octave) {
  constexpr int first_cell = PhotonGrid::octave(first_octave);
  std::set<double> const edges = find_edges(model.material());
  PhotonRows result;
  result.rows.resize(PhotonGrid::octave(end_octave) - first_cell);
  auto const cells = static_cast<int>(result.rows.size());
  PhotonNode low = evaluate(model, lowest_table_energy);
  double renewal = 0;
  std::uint32_t shells = 0;
  for (int cell = 0; cell < cells; ++cell) {
    double const cell_end = PhotonGrid::node(first_cell + cell + 1);
    for (int row = cell;;) {
      if (low.energy >= renewal) {
        renewal = shares_end(low.energy, edges);
        shells = add_shells(model.material(), math::sqrt(low.energy * renewal), result);
      }
      auto const edge = edges.upper_bound(low.energy);
      bool const jumps = edge != edges.end() && *edge <= cell_end * (1 + hair);
      double const end = jumps ? *edge : cell_end;
      PhotonNode const high = evaluate(model, jumps ? end * (1 - hair / 2) : end);
      bool const last = end >= cell_end * (1 - hair);
      int const next = last ? row : static_cast<int>(result.rows.size());
      result.rows[row] = {between(low, high, &PhotonNode::total),
                          last ? math::infinity<double> : end,
                          next - row,
                          shells,
                          between(low, high, &PhotonNode::compton),
                          between(low, high, &PhotonNode::photoelectric)};
      for (int i = 0; i < further_count; ++i) {
        result.further[i].resize(result.rows.size());
        result.further[i][row] =
            between(low, high, [i](PhotonNode const& node) { return node.further[i]; });
      }
      low = jumps ? evaluate(model, end * (1 + hair)) : high;
      if (last) break;
      result.rows.emplace_back();
      row = next;
    }
  }
  return result;
}

}  // namespace shower
