#include "physics/physics.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "core/parallel.hpp"
#include "physics/tables/lepton_rows.hpp"
#include "physics/tables/photon_rows.hpp"

namespace shower {
namespace {

/// The elements' cumulative shares at each node. Below a threshold they are those just above it.
/// `part(element, energy)` is a cross section.
std::vector<float> make_shares(MediumModel const& model, int end_octave, auto const& part) {
  std::size_t const count = model.material().elements.size();
  if (count == 1) return {};
  constexpr int first_cell = ShareGrid::octave(first_octave);
  std::vector<float> shares((ShareGrid::octave(end_octave) - first_cell + 1) * (count - 1));
  std::vector<double> sums(count, 1);
  for (int cell = ShareGrid::octave(end_octave); cell >= first_cell; --cell) {
    std::vector<double> here;
    double sum = 0;
    for (std::size_t i = 0; i < count; ++i) {
      here.push_back(sum += part(i, ShareGrid::node(cell)));
    }
    if (sum > 0) sums = here;
    for (std::size_t i = 0; i + 1 < count; ++i) {
      shares[(cell - first_cell) * (count - 1) + i] = static_cast<float>(sums[i] / sums.back());
    }
  }
  return shares;
}

/// Returns the index at which `more` begins.
template<class T>
std::int32_t append(std::vector<T>& all, std::vector<T> const& more) {
  auto const first = static_cast<std::int32_t>(all.size());
  all.insert(all.end(), more.begin(), more.end());
  return first;
}

}  // namespace

/// One medium's tables, before they join the others.
struct Physics::Parts {
  std::optional<MediumModel> model;  ///< None for a vacuum.
  std::array<LeptonRows, 2> leptons;
  PhotonRows photons;
  using Shares = std::array<std::vector<float>, particle_count>;
  Shares shares;
  std::array<Shares, further_count> further_shares;

  void build(MediumRequest const& request, int end_octave, ProcessChoices const& processes) {
    if (request.material->density < vacuum_density) return;
    MediumModel const& made = model.emplace(*request.material, request.electron_range_cut,
                                            request.photon_range_cut, processes);
    for (std::size_t i = 0; i < leptons.size(); ++i) {
      leptons[i] = make_lepton_rows(made, static_cast<Particle>(i), end_octave);
    }
    photons = make_photon_rows(made, end_octave);
    for (std::size_t i = 0; i < shares.size(); ++i) {
      auto const particle = static_cast<Particle>(i);
      shares[i] = make_shares(made, end_octave, [&](std::size_t element, double energy) {
        return made.element_part(element, particle, energy);
      });
      for (int process = 0; process < further_count; ++process) {
        int const action = first_further + process;
        if (!processes.on[action] || (action_rows[action].takes & only(particle)) == 0) continue;
        further_shares[process][i] =
            make_shares(made, end_octave, [&](std::size_t element, double energy) {
              return made.further_parts(element, particle, energy)[process];
            });
      }
    }
  }
};

Physics::Physics(std::span<MediumRequest const> media, double highest_energy, int threads,
                 ProcessChoices const& processes)
    : processes_(processes) {
  arrays_.normal.emplace_back();
  arrays_.list = processes.list;
  // Annihilation can give a photon more than the positron's kinetic energy, and floats round.
  end_octave_ = std::ilogb((highest_energy + 2 * electron_mass<>)*(1 + 1e-6)) + 1;
  std::vector<Parts> parts(media.size());
  for_each_index(media.size(), threads,
                 [&](std::size_t i) { parts[i].build(media[i], end_octave_, processes); });
  for (Parts const& medium : parts) add_medium(medium);
}

void Physics::add_medium(Parts const& parts) {
  MediumTables& medium = arrays_.media.emplace_back();
  medium.vacuum = !parts.model;
  for (int i = 0; i < further_count; ++i) {
    if (processes_.on[first_further + i]) add_further(parts, i);
  }
  if (processes_.list == PhysicsList::precise) add_precise(parts);
  if (!parts.model) return;
  Material const& material = parts.model->material();
  for (std::size_t i = 0; i < parts.leptons.size(); ++i) {
    LeptonRows const& rows = parts.leptons[i];
    append(arrays_.rate_rows, rows.rates);
    medium.leptons[i] = {make_urban_parameters(material, static_cast<Particle>(i)),
                         append(arrays_.step_rows, rows.steps) - LeptonGrid::octave(first_octave),
                         append(arrays_.inverse_rows, rows.inverse_ranges) - rows.first_range_cell,
                         LeptonGrid::node(rows.first_range_cell)};
  }
  medium.electron_cut = parts.model->sampling_cut();
  medium.excitation_energy = material.mean_excitation_energy;
  medium.radiator = parts.model->radiator();

  std::int32_t const first_row = append(arrays_.photon_rows, parts.photons.rows);
  std::int32_t const first_shell = append(arrays_.shells, parts.photons.shells);
  for (PhotonRow& row : std::span(arrays_.photon_rows).subspan(first_row))
    row.shells += first_shell;
  medium.photon_rows = first_row - PhotonGrid::octave(first_octave);

  medium.first_constituent = static_cast<std::uint32_t>(arrays_.constituents.size());
  medium.constituent_count = static_cast<std::uint32_t>(material.elements.size());
  for (Constituent const& element : material.elements) {
    arrays_.constituents.push_back(element_index(element.z));
  }
  for (std::size_t i = 0; i < parts.shares.size(); ++i) {
    medium.shares[i] = append(arrays_.shares, parts.shares[i]);
  }
}

void Physics::add_precise(Parts const& parts) {
  AtomArrays& atoms = arrays_.atoms;
  atoms.rule = processes_.relaxation;
  atoms.add_medium(parts.model ? &parts.model->material() : nullptr);
  for (auto const& [z, subshell] : parts.photons.absorbers) {
    atoms.absorbers.push_back(atoms.shell(z, subshell));
  }
  for (LeptonRows const& rows : parts.leptons) {
    std::int32_t const first_warp = append(arrays_.warp_rows, rows.warps);
    for (ElasticRow row : rows.elastic) {
      row.first_warp += first_warp;
      arrays_.elastic_rows.push_back(row);
    }
  }
}

void Physics::add_further(Parts const& parts, int process) {
  FurtherArrays<double>& arrays = arrays_.further[process];
  for (std::vector<float> const& shares : parts.further_shares[process]) {
    arrays.shares.push_back(append(arrays_.shares, shares));
  }
  if (is_for_photons(static_cast<Action>(first_further + process))) {
    append(arrays.lines, parts.photons.further[process]);
  } else {
    for (LeptonRows const& rows : parts.leptons) append(arrays.lines, rows.further[process]);
  }
}

std::vector<double> Physics::photon_bounds(std::size_t medium) const {
  std::vector<double> bounds;
  for (int cell = PhotonGrid::octave(first_octave); cell < PhotonGrid::octave(end_octave_);
       ++cell) {
    double& bound = bounds.emplace_back();
    if (arrays_.media[medium].vacuum) continue;
    double const end = PhotonGrid::node(cell + 1);
    for (double low = PhotonGrid::node(cell); low < end;) {
      PhotonRow const& row = photon_row(view(), arrays_.media[medium], low);
      double const high = math::min(row.end, end);
      bound = std::max({bound, row.total(low), row.total(high)});
      low = high;
    }
  }
  return bounds;
}

std::uint32_t Physics::element_index(int z) {
  auto const [entry, added] = element_indices_.emplace(z, arrays_.elements.size());
  if (added) {
    arrays_.elements.push_back(make_element(z));
    arrays_.seltzer_berger.push_back(make_seltzer_berger_table(z));
    ActionTable::for_each([&]<class Process>(Process) {
      if constexpr (requires { Process::tabulate(z); }) {
        if (!processes_.has<Process>()) return;
        using Bytes = std::array<std::byte, sizeof(Process::tabulate(z))>;
        auto const bytes = std::bit_cast<Bytes>(Process::tabulate(z));
        auto& tables = arrays_.further[ActionTable::index_of<Process> - first_further].tables;
        tables.insert(tables.end(), bytes.begin(), bytes.end());
      }
    });
  }
  return entry->second;
}

}  // namespace shower
