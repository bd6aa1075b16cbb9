#include "physics/lepton/seltzer_berger.hpp"

#include <algorithm>

#include "materials/atomic_data.hpp"

namespace shower {

SeltzerBergerTable make_seltzer_berger_table(int z) {
  constexpr std::size_t columns = SeltzerBergerTable::fraction_count;
  static_assert(SeltzerBergerTable::energy_count == BremsstrahlungData::energy_count);
  static_assert(columns == BremsstrahlungData::fraction_count);
  BremsstrahlungData const data = bremsstrahlung_data(z);
  SeltzerBergerTable table{};
  std::ranges::copy(data.fractions, table.fractions);
  for (std::size_t row = 0; row < data.energies.size(); ++row) {
    table.log_energies[row] = math::log(data.energies[row]);
    std::ranges::copy(data.chi.subspan(row * columns, columns), table.chi[row]);
    table.highest[row] = std::ranges::max(table.chi[row]);
  }
  return table;
}

}  // namespace shower
