#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace shower {

enum class Process { ionisation, bremsstrahlung, annihilation, photoelectric, compton, conversion };

/// Geant4's names, in the order of `Process`.
inline constexpr std::array<std::string_view, 6> process_names = {"eIoni", "eBrem", "annihil",
                                                                  "phot",  "compt", "conv"};

/// A factor on each process's cross section, to study how results depend on it.
struct ProcessScales {
  std::array<double, process_names.size()> factors{1, 1, 1, 1, 1, 1};

  double operator[](Process process) const { return factors[static_cast<std::size_t>(process)]; }
  bool operator==(ProcessScales const&) const = default;
};

}  // namespace shower
