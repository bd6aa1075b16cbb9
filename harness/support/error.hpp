#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace bench {

/// Bad input or usage: exit code 2. The message is one line with the file, the place and the cause.
class InputError : public std::runtime_error {
 public:
  template<class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// Prints one line on standard error.
template<class... Args>
void note(fmt::format_string<Args...> format, Args&&... args) {
  fmt::print(stderr, "showerbench: {}\n", fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace bench
