#pragma once

#include "tasks/options.hpp"

namespace bench {

struct PrunedSystem {
  std::string system;
  std::size_t runs = 0;
  std::size_t pruned = 0;  ///< The runs that have shrunk.
  std::int64_t bytes_before = 0;
  std::int64_t bytes_after = 0;
};

/// In all but the newest runs, deletes the cases' files that no verdict reads, and gzips the other
/// cases' files and the summary. Wherever it is stopped, every verdict is as it was.
PrunedSystem prune_system(Path const& system_folder, PruneOptions const& options);

}  // namespace bench
