#pragma once

#include "profile/passes.hpp"

/// The vendors' profilers.
namespace bench {

struct Profiler {
  std::string name;
  std::string program;    ///< Its path if it is there.
  std::string absence{};  ///< Why it is not to run, if it is not.
  bool is_missing = false;
};

struct Profilers {
  Profiler counters;
  Profiler timeline;
};

/// Those that suit the card. What is not given is looked for in PATH, and then where CUDA and ROCm
/// are installed. Throws `InputError` if one that is given is not there.
Profilers find_profilers(bool is_amd, std::string const& ncu, std::string const& timeline);

/// What `execute` would start.
Command engine_command(Job const& job, Work const& work);

/// On those of the kernels that have a symbol, from that round on. With none, on a whole round.
Command counters_command(ProfilePlan const& plan, Profiler const& ncu,
                         std::span<KernelProfile const> kernels, std::int64_t round);

Command timeline_command(ProfilePlan const& plan, Profiler const& profiler);

/// Adds counters to the `top` kernels, and says what came of each profiler. No failure of theirs
/// is thrown.
void run_profilers(ProfilePlan const& plan, Profilers const& profilers, std::size_t top,
                   CaseProfile& profile);

}  // namespace bench
