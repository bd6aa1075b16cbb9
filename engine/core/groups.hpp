#pragma once

namespace shower {

/// The spread between groups of primaries gives the errors. A gun's primary i belongs to group
/// i mod 251: a prime number shares out any cycle of particles evenly. An event of a file belongs
/// to one group whole (`EventDealer`).
inline constexpr int group_count = 251;

}  // namespace shower
