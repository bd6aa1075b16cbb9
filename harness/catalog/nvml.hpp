#pragma once

#include <dlfcn.h>

#include <memory>

namespace bench {

/// NVIDIA's management library. It is loaded at run time because a program linked to it does not
/// start without the driver, and declared here because not every toolkit has nvml.h.
class Nvml {
 public:
  struct Memory {
    unsigned long long total, free, used;
  };

  Nvml() = default;
  Nvml(Nvml const&) = delete;
  ~Nvml() {
    if (is_open_) call("nvmlShutdown");
  }

  bool is_open() const { return is_open_; }

  template<class... Arguments>
  bool call(char const* name, Arguments... arguments) const {
    void* const function = library_ ? ::dlsym(library_.get(), name) : nullptr;
    return function && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
  }

 private:
  std::unique_ptr<void, int (*)(void*)> library_{::dlopen("libnvidia-ml.so.1", RTLD_NOW),
                                                 ::dlclose};
  bool is_open_ = call("nvmlInit_v2");
};

}  // namespace bench
