#pragma once

#include "catalog/system.hpp"

namespace bench {

/// The CPUs that this process may use, and the GPUs that NVIDIA's driver reports.
Hardware detect_hardware();

}  // namespace bench
