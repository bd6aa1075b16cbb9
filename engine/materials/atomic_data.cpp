#include "materials/atomic_data.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <mutex>

#include "core/math.hpp"
#include "core/units.hpp"
#include "materials/embedded.hpp"
#include "materials/nist.hpp"

namespace shower {
namespace {

static_assert(std::endian::native == std::endian::little, "The pack is used in place");

/// The fixed part of the pack that scripts/make_data_pack.py writes (see docs/data.md).
struct PackHead {
  static constexpr int energy_count = BremsstrahlungData::energy_count;
  static constexpr int fraction_count = BremsstrahlungData::fraction_count;

  char signature[8];
  double energies[energy_count];
  double fractions[fraction_count];
  float chi[max_atomic_number][energy_count * fraction_count];
  std::uint32_t photoelectric_offsets[max_atomic_number];
};

PackHead const& pack_head() {
  EXPECT(embedded::atomic_data().starts_with("SHOWER01"));
  return *reinterpret_cast<PackHead const*>(embedded::atomic_data().data());
}

/// Takes one number, aligned or not, from the front of `bytes`.
template<class Number>
Number take(std::string_view& bytes) {
  EXPECT(bytes.size() >= sizeof(Number));
  Number number;
  std::memcpy(&number, bytes.data(), sizeof(Number));
  bytes.remove_prefix(sizeof(Number));
  return number;
}

std::vector<double> take_logarithms(std::string_view& bytes, std::uint32_t count, double unit) {
  std::vector<double> logarithms(count);
  for (double& logarithm : logarithms) logarithm = math::log(take<float>(bytes) * unit);
  return logarithms;
}

std::vector<Subshell> decode_subshells(int z) {
  auto bytes = embedded::atomic_data().substr(pack_head().photoelectric_offsets[z - 1]);
  std::vector<Subshell> subshells(take<std::uint32_t>(bytes));
  for (Subshell& subshell : subshells) {
    subshell.binding_energy = take<double>(bytes);
    auto const count = take<std::uint32_t>(bytes);
    subshell.log_energies = take_logarithms(bytes, count, units::MeV);
    subshell.log_cross_sections = take_logarithms(bytes, count, units::barn);
    // The table starts at the edge exactly, not at its rounding to single precision.
    subshell.log_energies.front() = math::log(subshell.binding_energy);
  }
  return subshells;
}

}  // namespace

BremsstrahlungData bremsstrahlung_data(int z) {
  EXPECT(z >= 1 && z <= max_atomic_number);
  PackHead const& head = pack_head();
  return {.energies = head.energies, .fractions = head.fractions, .chi = head.chi[z - 1]};
}

double Subshell::cross_section(double energy) const {
  if (energy < binding_energy) return 0;
  double const x = math::log(energy);
  if (x >= log_energies.back()) {
    return math::exp(log_cross_sections.back() - (x - log_energies.back()));
  }
  auto const above = std::upper_bound(log_energies.begin() + 1, log_energies.end(), x);
  auto const high = above - log_energies.begin();
  auto const low = high - 1;
  double const t = (x - log_energies[low]) / (log_energies[high] - log_energies[low]);
  return math::exp(math::lerp(log_cross_sections[low], log_cross_sections[high], t));
}

std::vector<Subshell> const& photoelectric_subshells(int z) {
  EXPECT(z >= 1 && z <= max_atomic_number);
  struct Entry {
    std::once_flag decoded;
    std::vector<Subshell> subshells;
  };
  static std::array<Entry, max_atomic_number> entries;
  Entry& entry = entries[z - 1];
  std::call_once(entry.decoded, [&] { entry.subshells = decode_subshells(z); });
  return entry.subshells;
}

}  // namespace shower
