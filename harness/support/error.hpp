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

/// Whether standard error ends with a line of progress, which the next message replaces.
inline bool has_status_line = false;

inline void wipe_status_line() {
  if (std::exchange(has_status_line, false)) std::fputs("\r\033[K", stderr);
}

/// Prints one line on standard error, whatever the arguments quote from a file or its name.
template<class... Args>
void note(fmt::format_string<Args...> format, Args&&... args) {
  wipe_status_line();
  fmt::print(stderr, "showerbench: {}\n",
             one_line(fmt::format(format, std::forward<Args>(args)...)));
}

}  // namespace bench
