#pragma once

#include <array>

#include "support/json.hpp"

namespace bench {

/// The keys of an engine's input that write a file of each event's results.
inline constexpr std::array output_keys = {"deposits", "shower_grid", "crossings"};

/// Those of them that an input has.
Words outputs_of(Json const& input);

/// Moves those files, under their own names, to a folder in `parent` that is another with every
/// call, and returns it for `Command::scratch`. It is empty if there are no such files. An empty
/// `parent` is the temporary folder.
Path redirect_outputs(Json& input, Path const& parent);

}  // namespace bench
