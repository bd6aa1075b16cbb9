#include "transport/results/totals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <stdexcept>

#include "core/error.hpp"
#include "transport/masses/phantom_matter.hpp"

namespace shower {
namespace {

std::int64_t with_sign(std::uint64_t cell) { return static_cast<std::int64_t>(cell); }

double quanta_per_track(Intake const& intake) {
  return intake.is_weighted() ? quanta_per_weighted_track : 1;
}

std::vector<std::size_t> secondary_cells(int action) {
  std::vector<std::size_t> cells(count_of(action_rows[action].makes));
  std::iota(cells.begin(), cells.end(), first_secondary_cell + secondary_kinds_before(action));
  return cells;
}

}  // namespace

Totals::Totals(std::size_t cell_count) : cells_(cell_count) {}

void Totals::add(std::span<std::uint64_t const> cells,
                 std::span<std::uint64_t const, counter_count> counters) {
  std::scoped_lock const lock(mutex_);
  for (std::size_t row = 0; !cells.empty(); ++row, cells = cells.subspan(cells_.size())) {
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      if (cells[cell] != 0) cells_.add(row % group_count, cell, with_sign(cells[cell]));
    }
  }
  for (std::size_t i = 0; i < counters_.size(); ++i) counters_[i] += counters[i];
}

void Totals::add(SparseCells<std::uint64_t> const& cells,
                 std::span<std::uint64_t const, counter_count> counters) {
  add(std::span<std::uint64_t const>{}, counters);
  std::scoped_lock const lock(mutex_);
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    if (!cells.is_used(cell)) continue;
    for (std::size_t group = 0; group < group_count; ++group) {
      cells_.add(group, cell, with_sign(cells.at(group, cell)));
    }
  }
}

void Totals::add(Totals const& other, std::span<std::size_t const> volumes) {
  add(std::span<std::uint64_t const>{}, other.counters_);
  std::scoped_lock const lock(mutex_);
  for (std::size_t cell = 0; cell < other.cells_.size(); ++cell) {
    if (!other.cells_.is_used(cell)) continue;
    bool const moves = cell >= first_volume_cell && !volumes.empty();
    std::size_t const own = moves ? first_volume_cell + volumes[cell - first_volume_cell] : cell;
    for (std::size_t group = 0; group < group_count; ++group) {
      cells_.add(group, own, other.cells_.at(group, cell));
    }
  }
}

/// The number of cells and the counters; then each used cell's index, and its sums in halves.
std::vector<std::uint64_t> Totals::packed() const {
  std::vector<std::uint64_t> words = {cells_.size()};
  for (std::uint64_t const counter : counters_) words.push_back(counter);
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    if (!cells_.is_used(cell)) continue;
    words.push_back(cell);
    for (std::size_t group = 0; group < group_count; ++group) {
      words.push_back(static_cast<std::uint64_t>(cells_.at(group, cell)));
      words.push_back(static_cast<std::uint64_t>(cells_.at(group, cell) >> 64));
    }
  }
  return words;
}

void Totals::add_packed(std::span<std::uint64_t const> words) {
  if (words.front() != cells_.size()) throw std::runtime_error("the ranks' geometries differ");
  add(std::span<std::uint64_t const>{}, words.subspan<1, counter_count>());
  std::scoped_lock const lock(mutex_);
  for (std::size_t next = 1 + counter_count; next < words.size();) {
    std::size_t const cell = words[next++];
    for (std::size_t group = 0; group < group_count; ++group, next += 2) {
      cells_.add(group, cell, Sum{with_sign(words[next + 1])} << 64 | words[next]);
    }
  }
}

Totals::Sum Totals::total(std::size_t cell) const {
  Sum sum = 0;
  for (std::size_t group = 0; group < group_count; ++group) sum += cells_.at(group, cell);
  return sum;
}

Estimate Totals::estimate(std::vector<std::size_t> const& cells, StandardErrors const& errors,
                          double unit) const {
  ByGroup<Sum> exact{};
  for (std::size_t const cell : cells) {
    if (!cells_.is_used(cell)) continue;
    for (std::size_t group = 0; group < group_count; ++group)
      exact[group] += cells_.at(group, cell);
  }
  ByGroup<double> sums{};
  std::ranges::transform(exact, sums.begin(), [](Sum sum) { return static_cast<double>(sum); });
  auto const total = static_cast<double>(std::reduce(exact.begin(), exact.end()));
  return errors.estimate(sums, total).times(1 / unit);
}

double Totals::worst_imbalance(Intake const& intake, std::size_t tallies) const {
  double worst = 0;
  for (std::size_t group = 0; group < group_count; ++group) {
    Sum found = cells_.at(group, escaped_energy_cell) + cells_.at(group, lost_energy_cell);
    for (std::size_t cell = first_volume_cell; cell < first_volume_cell + tallies; ++cell) {
      found += cells_.at(group, cell);
    }
    double const annihilated =
        intake.positrons[group] -
        static_cast<double>(cells_.at(group, escaped_positrons_cell)) / quanta_per_track(intake);
    double const drawn =
        static_cast<double>(cells_.at(group, spectrum_energy_cell)) / quanta_per_mev;
    worst = math::max(worst,
                      math::abs(intake.energy[group] + drawn + 2 * electron_mass<> * annihilated -
                                static_cast<double>(found) / quanta_per_mev));
  }
  return worst;
}

/// FNV-1a over the bytes of every cell and counter, the lowest first. Secondaries enter as totals.
std::string Totals::digest() const {
  std::uint64_t hash = 0xcbf29ce484222325;
  auto const take = [&](Sum value) {
    for (int byte = 0; byte < 16; ++byte, value >>= 8) {
      hash = (hash ^ static_cast<std::uint8_t>(value)) * 0x100000001b3;
    }
  };
  for (std::size_t group = 0; group < group_count; ++group) {
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      if (cell < first_secondary_cell || cell >= first_volume_cell) take(cells_.at(group, cell));
    }
  }
  for (std::uint64_t const counter : counters_) take(counter);
  for (int action = 0; action < action_count; ++action) {
    Sum made = 0;
    for (std::size_t const cell : secondary_cells(action)) made += total(cell);
    // A further process that makes nothing leaves the digest as it is without it.
    if (action_rows[action].makes != 0 && (action < first_further || made != 0)) take(made);
  }
  return fmt::format("{:016x}", hash);
}

Scores Totals::score(model::Detector const& detector, Intake const& intake,
                     std::span<NamedScore const> named) const {
  if (intake.primaries > 0 && intake.total_size() == 0) {
    throw InputError(
        "primaries.file: the weights of its primaries add up to 0, so there is no mean");
  }
  StandardErrors const errors(intake);
  auto const energy_in = [&](std::vector<std::size_t> const& cells) {
    return estimate(cells, errors, quanta_per_mev);
  };
  auto const tracks_in = [&](std::vector<std::size_t> const& cells) {
    return estimate(cells, errors, quanta_per_track(intake));
  };
  double const scale =
      intake.primaries > 0 ? static_cast<double>(intake.primaries) / intake.total_size() : 1;

  Scores scores;
  scores.primaries = intake.primaries;
  scores.sem_freedom = errors.freedom();
  scores.seed_sem_freedom = errors.seed_freedom();
  scores.primary_energy = scale * std::accumulate(intake.energy.begin(), intake.energy.end(),
                                                  energy(spectrum_energy_cell));
  scores.digest = digest();
  scores.worst_energy_imbalance = worst_imbalance(intake, detector.tally_count());

  std::vector<std::size_t> everywhere;
  std::map<std::string, std::vector<std::size_t>> by_volume;
  std::map<std::string, std::vector<std::size_t>> by_material;
  for (model::Volume const& volume : detector.volumes) {
    std::size_t const cell = everywhere.emplace_back(first_volume_cell + everywhere.size());
    by_volume[volume.name].push_back(cell);
    by_material[detector.materials[volume.material].name].push_back(cell);
  }
  if (auto const& phantom = detector.phantom) {
    for (std::size_t label = 0; label < phantom->materials.size(); ++label) {
      std::size_t const cell = everywhere.emplace_back(first_volume_cell + everywhere.size());
      std::string const& name = phantom->materials[label].name;
      by_volume[detector.volumes[phantom->volume].name].push_back(cell);
      by_material[name].push_back(cell);
    }
    for (auto& [name, matter] : phantom_matter(detector)) {
      for (std::size_t& tally : matter.tallies) tally += first_volume_cell;
      scores.dose_by_material[name] = in_gray(energy_in(matter.tallies), matter.grams);
    }
  }
  scores.total_deposit = energy_in(everywhere);
  for (auto const& [name, cells] : by_volume) {
    scores.deposit_by_volume[name] = energy_in(cells);
  }
  for (auto const& [name, cells] : by_material) {
    scores.deposit_by_material[name] = energy_in(cells);
  }
  scores.escaped_energy = energy_in({escaped_energy_cell});
  scores.escaped_positrons = tracks_in({escaped_positrons_cell}).mean;
  scores.lost_energy = scale * energy(lost_energy_cell);
  scores.looper_energy = scale * energy(looper_energy_cell);
  scores.looper_tracks = static_cast<std::uint64_t>(total(loopers_cell));
  scores.overlap_crossings = static_cast<std::uint64_t>(total(overlaps_cell));

  using enum Counter;
  scores.charged_steps = count(charged_steps);
  scores.photon_steps = count(photon_steps);
  scores.recoveries = count(recoveries) + scores.overlap_crossings;
  scores.lost_tracks = count(lost_tracks);

  for (int particle = 0; particle < particle_count; ++particle) {
    std::set<std::size_t> cells;
    for (int action = 0; action < action_count; ++action) {
      cells.insert(secondary_cell(static_cast<Action>(action), static_cast<Particle>(particle)));
    }
    scores.secondaries[particle] = tracks_in({cells.begin(), cells.end()});
  }
  for (int action = 0; action < action_count; ++action) {
    Estimate const made = tracks_in(secondary_cells(action));
    if (action_rows[action].makes == 0 || (action >= first_further && made.mean == 0)) continue;
    scores.secondaries_by_process[std::string(action_rows[action].geant4_name)] = made;
  }
  for (auto const& [row, first_cell, bins] : named) {
    std::map<std::string, std::vector<std::size_t>> by_name;
    for (std::size_t i = 0; i < bins.size(); ++i) by_name[bins[i]].push_back(first_cell + i);
    scores.named.push_back({scorer_rows[row].name, {}});
    for (auto const& [name, cells] : by_name) {
      scores.named.back().bins[name] = estimate(cells, errors, scorer_rows[row].quanta_per_unit);
    }
  }
  return scores;
}

}  // namespace shower
