#include "transport/source/intake.hpp"

#include <algorithm>
#include <numeric>

namespace shower {

void Intake::add(Beam const& beam, std::uint64_t first, std::uint64_t count) {
  primaries += count;
  std::uint64_t const period = beam.particles.size() * group_count;
  for (std::uint64_t i = 0; i < std::min(count, period); ++i) {
    std::uint64_t const times = (count - i - 1) / period + 1;
    std::size_t const group = (first + i) % group_count;
    Particle const particle = beam.particles[(first + i) % beam.particles.size()];
    size[group] = static_cast<double>(members[group] += times);
    energy[group] = size[group] * (beam.varies_in_energy() ? 0 : beam.energy);
    if (particle == Particle::positron) positrons[group] += static_cast<double>(times);
    add_kind(group, static_cast<std::size_t>(particle), times);
  }
}

void Intake::add(std::size_t group, Particle particle, double kinetic_energy, double weight) {
  ++primaries;
  ++members[group];
  size[group] += weight;
  energy[group] += weight * kinetic_energy;
  if (particle == Particle::positron) positrons[group] += weight;
}

void Intake::add_kind(std::size_t group, std::size_t kind, std::uint64_t count) {
  if (kind >= kinds.size()) kinds.resize(kind + 1);
  kinds[kind][group] += count;
}

double Intake::total_size() const { return std::accumulate(size.begin(), size.end(), 0.0); }

}  // namespace shower
