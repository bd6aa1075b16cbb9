#pragma once

#include <map>
#include <optional>
#include <string>

#include "support/process.hpp"

/// The hardware's counters, from Nsight Compute.
namespace bench {

/// In the precision whose units a kernel uses more of.
struct Roofline {
  std::string precision;
  double flops_per_s = 0;
  double flops_per_byte = 0;  ///< Of the card's memory.
  double peak_flops_per_s = 0;
  double peak_bytes_per_s = 0;
};

/// Of one kernel, over its launches. All but the first four are shares, from 0 to 1.
struct Counters {
  int launches = 0;
  double seconds = 0;  ///< Of one launch.
  std::optional<double> registers;
  std::optional<double> active_lanes;  ///< Of 32.
  std::optional<double> theoretical_occupancy;
  std::optional<double> achieved_occupancy;
  std::optional<double> local_instructions;  ///< The loads and stores of spills and the stack.
  std::optional<double> issue_use;
  std::optional<double> fp64_use;
  std::optional<double> memory_use;
  std::map<std::string, double> stalls;  ///< Of the warps' time, by Nsight Compute's reason.
  std::optional<Roofline> roofline;
};

/// The options of `ncu` that print what `read_counters` takes. They leave the clocks alone.
Words counter_options();

/// By the kernel's mangled name. Empty if the output has no table. Throws `InputError` if the table
/// is damaged.
std::map<std::string, Counters> read_counters(std::string const& output);

}  // namespace bench
