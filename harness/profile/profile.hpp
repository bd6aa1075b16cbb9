#pragma once

#include "profile/counters.hpp"
#include "results/kernel_needs.hpp"
#include "results/summary.hpp"

namespace bench {

/// A kernel or, on the CPU, an action.
struct KernelProfile {
  std::string name;
  double seconds = 0;  ///< Summed over the CPU's threads.
  double share = 0;    ///< Of the time of all.
  std::optional<KernelNeeds> needs{};
  std::optional<Counters> counters{};
};

/// The tracks in flight at one moment.
struct Headcount {
  double seconds;  ///< Since the first.
  std::int64_t tracks;
  std::int64_t rounds;  ///< That the GPU's streams have begun.
};

/// What came of one outside profiler.
struct ProfilerRun {
  std::string name;
  std::string status;  ///< `ok`, `missing`, `failed` or `skipped`.
  std::optional<std::string> reason{};
  Words command{};
};

/// Where one case's time goes.
struct CaseProfile {
  Case key;
  std::string started;
  EngineRecord engine;
  std::string hardware;
  Sample sample;                             ///< Of the case itself, with its trace on.
  std::optional<std::string> kernel_mode{};  ///< In which they were timed.
  std::optional<double> time_in_kernels{};   ///< As a share of that mode's transport, on a GPU.
  std::vector<KernelProfile> kernels{};      ///< The longest first.
  std::vector<Headcount> population{};
  std::int64_t middle_round = 0;  ///< That which was running halfway through the kernels' timing.
  std::vector<ProfilerRun> profilers{};
  Words gaps{};  ///< Why there are no kernels, or no population.
};

std::string profile_file_text(CaseProfile const& profile);

/// For a terminal.
std::string profile_as_text(CaseProfile const& profile);

}  // namespace bench
