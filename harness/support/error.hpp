#pragma once

#include <fmt/format.h>

#include <string>
#include <utility>

#include "core/error.hpp"

namespace bench {

using shower::InputError;

/// With spaces for line ends and other control characters.
inline std::string one_line(std::string text) {
  for (char& letter : text) {
    if (static_cast<unsigned char>(letter) < ' ') letter = ' ';
  }
  return text;
}

/// Prints one line on standard error, whatever the arguments quote from a file or its name.
template<class... Args>
void note(fmt::format_string<Args...> format, Args&&... args) {
  fmt::print(stderr, "showerbench: {}\n",
             one_line(fmt::format(format, std::forward<Args>(args)...)));
}

}  // namespace bench
