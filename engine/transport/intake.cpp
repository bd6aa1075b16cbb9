#include "transport/intake.hpp"

namespace shower {
namespace {

/// How many of the numbers below `end` are `remainder` modulo `modulus`.
std::uint64_t count_congruent(std::uint64_t end, std::uint64_t remainder, std::uint64_t modulus) {
  return end / modulus + (remainder < end % modulus ? 1 : 0);
}

}  // namespace

Intake::Intake(Beam const& beam) : primaries(beam.primaries()) {
  std::uint64_t const cycle = beam.particles.size();
  for (std::size_t group = 0; group < group_count; ++group) {
    energy[group] = static_cast<double>(members(group)) * (beam.spectrum ? 0 : beam.energy);
    for (std::uint64_t member = 0; member < cycle; ++member) {
      if (beam.particles[(group + member * group_count) % cycle] == Particle::positron) {
        positrons[group] += count_congruent(members(group), member, cycle);
      }
    }
  }
}

void Intake::add(Primary const& primary) {
  std::size_t const group = primaries++ % group_count;
  energy[group] += primary.energy;
  if (primary.particle == Particle::positron) ++positrons[group];
}

std::uint64_t Intake::members(std::size_t group) const {
  return count_congruent(primaries, group, group_count);
}

}  // namespace shower
