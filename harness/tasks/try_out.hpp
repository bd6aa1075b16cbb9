#pragma once

#include "tasks/options.hpp"
#include "tryout/answer.hpp"

namespace bench {

/// Checks a user's geometry, runs their input in each mode and in Geant4, and draws it.
Answer try_out(TryOptions const& options);

}  // namespace bench
