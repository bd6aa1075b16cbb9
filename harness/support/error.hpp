#pragma once

#include <fmt/format.h>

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
