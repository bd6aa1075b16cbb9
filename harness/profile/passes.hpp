#pragma once

#include "engines/execute.hpp"
#include "profile/profile.hpp"

/// The engine's own runs for a profile.
namespace bench {

/// A case, and the same in the mode that times its kernels. Each is one instance.
struct ProfilePlan {
  ProfilePlan(Job const& given, Path traces, Seconds timeout);

  Seconds time_left() const { return deadline - Clock::now(); }

  bool uses_gpu() const { return needs_gpu(job.key.mode); }
  bool needs_second_pass() const { return timed.key != job.key; }

  /// With the engine's trace turned on.
  Job traced(Job const& pass) const;
  Path trace_of(Job const& pass) const;

  Job job;
  Job timed;
  Work work;
  Path folder;  ///< For the traces and the profilers' own files, which are large.
  std::chrono::time_point<Clock, Seconds> deadline;
};

/// The primaries that take about that long. It throws a `Failure` as `profile_engine` does.
std::int64_t size_for_profile(ProfilePlan const& plan, double seconds);

/// All but what the outside profilers add, the date and the hardware. Throws a `Failure` if the
/// case itself fails.
CaseProfile profile_engine(ProfilePlan const& plan);

}  // namespace bench
