#pragma once

#include "engines/execute.hpp"

namespace bench {

/// Why `mpirun` or `srun` failed. They bury the cause in text of their own, which names hosts; the
/// message has none. It is `unsupported` if MPI cannot be used here at all.
Failure diagnose_ranks(ProcessResult const& process, std::string const& launcher);

}  // namespace bench
