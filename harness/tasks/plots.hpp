#pragma once

#include <string>
#include <string_view>

#include "support/files.hpp"

namespace bench {

/// Gives `showerbench-plot` the data that its `option` reads. `what` names the output in errors.
void plot(std::string const& option, std::string const& data, Path const& output,
          std::string_view what);

}  // namespace bench
