#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace shower {

/// Bad input or usage: exit code 2. The message is one line with the file, the place and the cause.
class InputError : public std::runtime_error {
 public:
  template<class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace shower
