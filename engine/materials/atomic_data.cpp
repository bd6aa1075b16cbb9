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

/// The fixed part of the pack that scripts/data_pack/ writes (see docs/reference/data.md).
struct PackHead {
  static constexpr int energy_count = BremsstrahlungData::energy_count;
  static constexpr int fraction_count = BremsstrahlungData::fraction_count;

  char signature[8];
  double energies[energy_count];
  double fractions[fraction_count];
  float chi[max_atomic_number][energy_count * fraction_count];
  std::uint32_t offsets[max_atomic_number];
};

PackHead const& pack_head() {
  EXPECT(embedded::atomic_data().starts_with("SHOWER03"));
  return *reinterpret_cast<PackHead const*>(embedded::atomic_data().data());
}

/// Takes one value, aligned or not, from the front of `bytes`.
template<class Value>
Value take(std::string_view& bytes) {
  EXPECT(bytes.size() >= sizeof(Value));
  Value value;
  std::memcpy(&value, bytes.data(), sizeof(Value));
  bytes.remove_prefix(sizeof(Value));
  return value;
}

std::vector<double> take_logarithms(std::string_view& bytes, std::uint32_t count, double unit) {
  std::vector<double> logarithms(count);
  for (double& logarithm : logarithms) logarithm = math::log(take<float>(bytes) * unit);
  return logarithms;
}

/// `y` against `x`, both as logarithms. Above the table the value falls by the `power`.
double interpolate(std::vector<double> const& x, std::vector<double> const& y, double argument,
                   double power) {
  double const at = math::max(math::log(argument), x.front());
  if (at >= x.back()) return math::exp(y.back() - power * (at - x.back()));
  auto const high = std::upper_bound(x.begin() + 1, x.end(), at) - x.begin();
  auto const low = high - 1;
  return math::exp(math::lerp(y[low], y[high], (at - x[low]) / (x[high] - x[low])));
}

struct LogTable {
  std::vector<double> arguments;
  std::vector<double> values;
};

LogTable take_table(std::string_view& bytes, double argument_unit, double value_unit) {
  auto const count = take<std::uint32_t>(bytes);
  return {take_logarithms(bytes, count, argument_unit), take_logarithms(bytes, count, value_unit)};
}

struct ElementData {
  std::vector<Subshell> subshells;
  LogTable rayleigh;
  LogTable form_factor;
  LogTable incoherent;
  LogTable scattering_function;
  std::array<std::array<ElasticData, ElasticData::energy_count>, 2> elastic;
};

Subshell take_subshell(std::string_view& bytes) {
  auto const binding_energy = take<double>(bytes);
  auto const [electrons, profile] = take<std::array<float, 2>>(bytes);
  auto [energies, cross_sections] = take_table(bytes, units::MeV, units::barn);
  // The table starts at the edge exactly, not at its rounding to single precision.
  energies.front() = math::log(binding_energy);
  std::vector<Transition> transitions(take<std::uint32_t>(bytes));
  for (Transition& transition : transitions) {
    transition = {take<std::uint8_t>(bytes), take<std::uint8_t>(bytes), take<float>(bytes)};
  }
  return {binding_energy, std::move(energies),        std::move(cross_sections),
          electrons,      profile / fine_structure<>, std::move(transitions)};
}

ElementData decode_element(int z) {
  auto bytes = embedded::atomic_data().substr(pack_head().offsets[z - 1]);
  std::vector<Subshell> subshells(take<std::uint32_t>(bytes));
  for (Subshell& subshell : subshells) subshell = take_subshell(bytes);
  return {std::move(subshells),
          take_table(bytes, units::MeV, units::barn),
          take_table(bytes, 2 * pi<> * hbar_c, 1),
          take_table(bytes, units::MeV, units::barn),
          take_table(bytes, 2 * pi<> * hbar_c, 1),
          take<decltype(ElementData::elastic)>(bytes)};
}

ElementData const& element_data(int z) {
  EXPECT(z >= 1 && z <= max_atomic_number);
  struct Entry {
    std::once_flag decoded;
    ElementData data;
  };
  static std::array<Entry, max_atomic_number> entries;
  Entry& entry = entries[z - 1];
  std::call_once(entry.decoded, [&] { entry.data = decode_element(z); });
  return entry.data;
}

}  // namespace

BremsstrahlungData bremsstrahlung_data(int z) {
  EXPECT(z >= 1 && z <= max_atomic_number);
  PackHead const& head = pack_head();
  return {.energies = head.energies, .fractions = head.fractions, .chi = head.chi[z - 1]};
}

double Subshell::cross_section(double energy) const {
  return energy < binding_energy ? 0 : interpolate(log_energies, log_cross_sections, energy, 1);
}

std::vector<Subshell> const& photoelectric_subshells(int z) { return element_data(z).subshells; }

double rayleigh_cross_section(int z, double energy) {
  auto const& [energies, cross_sections] = element_data(z).rayleigh;
  return interpolate(energies, cross_sections, energy, 2);
}

double form_factor(int z, double transfer) {
  auto const& [transfers, factors] = element_data(z).form_factor;
  return interpolate(transfers, factors, transfer, 3);
}

double incoherent_cross_section(int z, double energy) {
  auto const& [energies, cross_sections] = element_data(z).incoherent;
  return interpolate(energies, cross_sections, energy, 1);
}

double scattering_function(int z, double transfer) {
  auto const& [transfers, values] = element_data(z).scattering_function;
  return interpolate(transfers, values, transfer, 0);
}

std::span<ElasticData const, ElasticData::energy_count> elastic_data(int z, Particle lepton) {
  return element_data(z).elastic.at(static_cast<std::size_t>(lepton));
}

}  // namespace shower
