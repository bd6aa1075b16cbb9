#pragma once

#include <string>

namespace shower {

/// Passes ranges to the vendors' profilers: by NVTX if the build found its header, and by ROCTX if
/// its library loads. Ranges nest on each thread.
class Markers {
 public:
  Markers();

  void push(std::string const& name) const;
  void pop() const;

 private:
  int (*roctx_push_)(char const*) = nullptr;
  int (*roctx_pop_)() = nullptr;
};

}  // namespace shower
