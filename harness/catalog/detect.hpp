#pragma once

#include "catalog/system.hpp"

namespace bench {

/// The CPUs and the GPUs that this process may use. A build of the engine runs on one vendor's
/// cards, so AMD's count only where there are none of NVIDIA's.
Hardware detect_hardware();

/// The numbers of the CPUs that this process may use, a core's threads and a socket's cores
/// together.
std::vector<int> allowed_cpus();

/// How many of `cores` can be kept busy under the quotas of a process's control groups and their
/// parents, of version 1 or 2, such as `docker run --cpus` sets. `membership` is its
/// /proc/PID/cgroup, and `mount` is /sys/fs/cgroup.
int cores_within_quota(int cores, Path const& membership, Path const& mount);

}  // namespace bench
