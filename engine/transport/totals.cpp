#include "transport/totals.hpp"

#include <fmt/format.h>

#include <numeric>

namespace shower {
namespace {

/// How many of the numbers below `end` are `remainder` modulo `modulus`.
std::uint64_t count_congruent(std::uint64_t end, std::uint64_t remainder, std::uint64_t modulus) {
  return end / modulus + (remainder < end % modulus ? 1 : 0);
}

/// The positrons among a group's primaries.
std::uint64_t count_positrons(Beam const& beam, std::uint64_t group) {
  std::uint64_t const members = count_congruent(beam.primaries(), group, group_count);
  std::uint64_t const cycle = beam.particles.size();
  std::uint64_t positrons = 0;
  for (std::uint64_t member = 0; member < cycle; ++member) {
    if (beam.particles[(group + member * group_count) % cycle] == Particle::positron) {
      positrons += count_congruent(members, member, cycle);
    }
  }
  return positrons;
}

}  // namespace

Totals::Totals(std::size_t cell_count)
    : cell_count_(cell_count), cells_(group_count * cell_count) {}

void Totals::add(std::span<std::uint64_t const> cells,
                 std::span<std::uint64_t const, counter_count> counters) {
  std::scoped_lock const lock(mutex_);
  for (; !cells.empty(); cells = cells.subspan(cells_.size())) {
    for (std::size_t i = 0; i < cells_.size(); ++i) cells_[i] += cells[i];
  }
  for (std::size_t i = 0; i < counters_.size(); ++i) counters_[i] += counters[i];
}

Estimate Totals::estimate(std::vector<std::size_t> const& cells, std::uint64_t primaries,
                          double unit) const {
  std::vector<Sum> groups(std::min<std::uint64_t>(primaries, group_count));
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (std::size_t const cell : cells) groups[group] += cells_[group * cell_count_ + cell];
  }
  auto const count = static_cast<double>(primaries);
  double const mean = static_cast<double>(std::reduce(groups.begin(), groups.end())) / count;
  if (groups.size() < 2) return {mean / unit, std::nullopt};
  double squares = 0;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    auto const members = static_cast<double>(count_congruent(primaries, group, group_count));
    squares += math::square(static_cast<double>(groups[group]) - members * mean) / members;
  }
  double const variance = squares / static_cast<double>(groups.size() - 1);
  return {mean / unit, math::sqrt(variance / count) / unit};
}

double Totals::worst_imbalance(Beam const& beam) const {
  double worst = 0;
  for (std::size_t group = 0; group < group_count; ++group) {
    auto const cells = std::span(cells_).subspan(group * cell_count_, cell_count_);
    Sum const escaped = cells[escaped_positrons_cell];
    auto const found =
        static_cast<double>(std::reduce(cells.begin() + first_volume_cell, cells.end(),
                                        cells[escaped_energy_cell] + cells[lost_energy_cell]));
    double const annihilated =
        static_cast<double>(count_positrons(beam, group)) - static_cast<double>(escaped);
    auto const members = static_cast<double>(count_congruent(beam.primaries(), group, group_count));
    worst = math::max(worst, math::abs(members * beam.energy + 2 * electron_mass<> * annihilated -
                                       found / quanta_per_mev));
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
  std::array<Sum, first_volume_cell - bremsstrahlung_cell> secondaries{};
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    std::size_t const process = i % cell_count_ - bremsstrahlung_cell;
    if (process < secondaries.size()) {
      secondaries[process] += cells_[i];
    } else {
      take(cells_[i]);
    }
  }
  for (std::uint64_t const counter : counters_) take(counter);
  for (Sum const total : secondaries) take(total);
  return fmt::format("{:016x}", hash);
}

Scores Totals::score(model::Detector const& detector, Beam const& beam) const {
  std::uint64_t const primaries = beam.primaries();
  Scores scores;
  scores.primaries = primaries;
  scores.digest = digest();
  scores.worst_energy_imbalance = worst_imbalance(beam);

  std::vector<std::size_t> everywhere;
  std::map<std::string, std::vector<std::size_t>> by_volume;
  std::map<std::string, std::vector<std::size_t>> by_material;
  for (model::Volume const& volume : detector.volumes) {
    std::size_t const cell = everywhere.emplace_back(first_volume_cell + everywhere.size());
    by_volume[volume.name].push_back(cell);
    by_material[detector.materials[volume.material].name].push_back(cell);
  }
  scores.total_deposit = estimate(everywhere, primaries);
  for (auto const& [name, cells] : by_volume) {
    scores.deposit_by_volume[name] = estimate(cells, primaries);
  }
  for (auto const& [name, cells] : by_material) {
    scores.deposit_by_material[name] = estimate(cells, primaries);
  }
  auto const of_cell = [&](std::size_t cell) { return estimate({cell}, primaries); };
  scores.escaped_energy = of_cell(escaped_energy_cell);
  scores.escaped_positrons = estimate({escaped_positrons_cell}, primaries, 1).mean;
  scores.lost_energy = of_cell(lost_energy_cell).mean * static_cast<double>(primaries);

  auto const total = [&](Counter counter) { return counters_[static_cast<std::size_t>(counter)]; };
  using enum Counter;
  scores.charged_steps = total(charged_steps);
  scores.photon_steps = total(photon_steps);
  scores.recoveries = total(recoveries);
  scores.lost_tracks = total(lost_tracks);

  // Half of a pair is an electron, so the leptons are counted in halves.
  scores.secondaries = {estimate({ionisation_cell, ionisation_cell, compton_cell, compton_cell,
                                  photoelectric_cell, photoelectric_cell, pair_production_cell},
                                 primaries, 2),
                        estimate({pair_production_cell}, primaries, 2),
                        estimate({bremsstrahlung_cell, annihilation_cell}, primaries, 1)};
  // Geant4's names.
  auto const count = [&](std::size_t cell) { return estimate({cell}, primaries, 1); };
  scores.secondaries_by_process = {
      {"eIoni", count(ionisation_cell)},     {"eBrem", count(bremsstrahlung_cell)},
      {"annihil", count(annihilation_cell)}, {"phot", count(photoelectric_cell)},
      {"compt", count(compton_cell)},        {"conv", count(pair_production_cell)}};
  return scores;
}

}  // namespace shower
