#pragma once

#include "tasks/shelf.hpp"
#include "tasks/workbench.hpp"

namespace bench {

/// Gives the newest run what only an old executable can: pairs for its suspects, and a reference
/// where a case's input is new. That executable is `previous` or, without it, a good one from the
/// shelf. The caller has waited for its turn.
void confirm_newest(Workbench& bench, Path const& system_folder, Shelf const& shelf,
                    std::optional<Path> const& previous, Seconds timeout);

}  // namespace bench
