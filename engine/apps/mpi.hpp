#pragma once

#include "apps/mpi_module.hpp"
#include "backend/run.hpp"

namespace shower {

/// Loads the module, and starts MPI. Throws `InputError` if there is no module or no MPI library.
MpiRanks& start_mpi();

/// Gives this rank its card, and its share of the node's cores unless the threads are given. Every
/// rank must call it.
void share_node(MpiRanks& ranks, RunOptions& options);

}  // namespace shower
