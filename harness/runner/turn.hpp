#pragma once

#include "support/files.hpp"

namespace bench {

/// Waits until no other harness is measuring on the same cores, and keeps others waiting until the
/// descriptor closes. Two at once would spoil each other's timings and sizes.
Descriptor wait_for_turn();

/// Locks a folder, which it makes, and says so if it has to wait. It can be interrupted.
Descriptor wait_for_lock(Path const& folder, std::string_view what_for);

}  // namespace bench
