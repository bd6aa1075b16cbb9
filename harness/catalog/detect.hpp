#pragma once

#include "catalog/system.hpp"

namespace bench {

/// The CPUs that this process may use, and the GPUs that NVIDIA's driver reports.
Hardware detect_hardware();

/// How many of `cores` can be kept busy under the quota in a control group's `cpu.max` file, such
/// as `docker run --cpus` sets. All of them if there is no such file, or no quota.
int cores_within_quota(int cores, Path const& cpu_max);

}  // namespace bench
