#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace bench {

/// The instructions that a program ran, from Callgrind's files.
struct InstructionProfile {
  struct Place {
    std::string object;
    std::string function;
    std::uint64_t address;

    auto operator<=>(Place const&) const = default;
  };

  double total = 0;
  /// With what a call made there has cost.
  std::map<Place, double> places{};

  /// Adds a file that was written with `callgrind_options`, times `weight`.
  void add(std::string_view text, double weight);

  /// Each function's instructions, with those of all that it calls or has inlined. `addr2line`
  /// names the inlined ones, where the program has debugging information.
  std::map<std::string, double> by_function() const;
};

inline constexpr std::array<char const*, 5> callgrind_options = {
    "--tool=callgrind", "--dump-instr=yes", "--dump-line=no", "--compress-pos=no",
    "--compress-strings=no"};

struct GrownFunction {
  std::string name;
  double before;
  double growth;
};

/// Those that hold much of the growth, the ones that have grown most for their size first.
std::vector<GrownFunction> grown_functions(InstructionProfile const& before,
                                           InstructionProfile const& after);

}  // namespace bench
