#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace bench {

/// Makes a text fit to publish. Paths within the given folders become relative to them, the home
/// folder becomes `~`, and a folder named after the user becomes `USER`.
std::string without_private_paths(std::string text, std::vector<Path> const& folders);

/// The same for messages, in which the user's name also goes where it stands as a word.
std::string without_private_words(std::string text, std::vector<Path> const& folders);

/// For messages from other people's machines: of each absolute path, only the last part stays.
std::string without_folders(std::string const& text);

}  // namespace bench
