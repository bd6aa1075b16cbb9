#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace bench {

/// Bad input or usage: exit code 2. The message is one line with the file, the place and the cause.
class InputError : public std::runtime_error {
 public:
  template<class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// Prints one line on standard error, whatever the arguments quote from a file or its name.
template<class... Args>
void note(fmt::format_string<Args...> format, Args&&... args) {
  std::string line = fmt::format(format, std::forward<Args>(args)...);
  for (char& letter : line) {
    if (static_cast<unsigned char>(letter) < ' ') letter = ' ';
  }
  fmt::print(stderr, "showerbench: {}\n", line);
}

}  // namespace bench
