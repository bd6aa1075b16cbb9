#include "catalog/detect.hpp"

#include <dlfcn.h>
#include <sched.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <memory>
#include <thread>

namespace bench {
namespace {

std::string cpu_model() {
  std::ifstream cpus("/proc/cpuinfo");
  for (std::string line; std::getline(cpus, line);) {
    if (!line.starts_with("model name")) continue;
    auto const first = line.find_first_not_of(' ', line.find(':') + 1);
    if (first != line.npos) return line.substr(first, line.find_last_not_of(' ') + 1 - first);
  }
  utsname kernel{};  // Arm kernels give no model name.
  ::uname(&kernel);
  return kernel.machine;
}

int allowed_cores() {
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return static_cast<int>(std::thread::hardware_concurrency());
}

/// NVIDIA's management library. It is loaded at run time because a program linked to it does not
/// start without the driver, and declared here because not every toolkit has nvml.h.
class Nvml {
 public:
  struct Memory {
    unsigned long long total, free, used;
  };

  template<class... Arguments>
  bool call(char const* name, Arguments... arguments) const {
    void* const function = library_ ? ::dlsym(library_.get(), name) : nullptr;
    return function && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
  }

 private:
  std::unique_ptr<void, int (*)(void*)> library_{::dlopen("libnvidia-ml.so.1", RTLD_NOW),
                                                 ::dlclose};
};

std::vector<Gpu> nvidia_gpus() {
  Nvml const nvml;
  if (!nvml.call("nvmlInit_v2")) return {};
  std::vector<Gpu> gpus;
  unsigned count = 0;
  nvml.call("nvmlDeviceGetCount_v2", &count);
  for (unsigned index = 0; index < count; ++index) {
    void* device = nullptr;
    char name[96] = {};  // NVML_DEVICE_NAME_V2_BUFFER_SIZE
    // The count includes cards that this process may not open.
    if (!nvml.call("nvmlDeviceGetHandleByIndex_v2", index, &device) ||
        !nvml.call("nvmlDeviceGetName", device, name, unsigned{sizeof name})) {
      continue;
    }
    gpus.push_back({name, std::nullopt});
    if (Nvml::Memory memory{}; nvml.call("nvmlDeviceGetMemoryInfo", device, &memory)) {
      gpus.back().memory_bytes = memory.total;
    }
  }
  nvml.call("nvmlShutdown");
  return gpus;
}

}  // namespace

Hardware detect_hardware() {
  int const cores = cores_within_quota(allowed_cores(), "/sys/fs/cgroup/cpu.max");
  return {cpu_model(), cores, nvidia_gpus()};
}

int cores_within_quota(int cores, Path const& cpu_max) {
  double quota = 0;  // The word "max" where there is none.
  double period = 0;
  if (!(std::ifstream(cpu_max) >> quota >> period)) return cores;
  return static_cast<int>(std::clamp<double>(std::ceil(quota / period), 1, cores));
}

}  // namespace bench
