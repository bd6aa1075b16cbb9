#pragma once

#include <string_view>

namespace shower::hepmc {

/// Which of an event's weights counts, from a W or N line of their names. It is the first whose
/// name is empty, "0", "Default", "Weight" or "Nominal" in any letter case, as in Rivet. Without
/// such a name it is the first.
std::size_t find_nominal_weight(std::string_view line);

}  // namespace shower::hepmc
