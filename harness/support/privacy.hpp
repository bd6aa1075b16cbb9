#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace bench {

/// Makes a text fit to publish. Paths within the given folders become relative to them, the home
/// folder becomes `~`, and a folder named after the user becomes `USER`.
std::string without_private_paths(std::string text, std::vector<Path> const& folders);

}  // namespace bench
