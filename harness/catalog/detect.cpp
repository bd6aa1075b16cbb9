#include "catalog/detect.hpp"

#include <sched.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <set>
#include <sstream>

#include "catalog/amd_gpus.hpp"
#include "catalog/nvml.hpp"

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

/// In cores.
double quota_of(Path const& group) {
  double quota = 0;  // Where there is none: the word "max" in version 2, and -1 in version 1.
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? quota / period : INFINITY;
}

std::vector<Gpu> nvidia_gpus() {
  Nvml const nvml;
  if (!nvml.is_open()) return {};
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
    char uuid[96] = {};  // NVML_DEVICE_UUID_V2_BUFFER_SIZE
    nvml.call("nvmlDeviceGetUUID", device, uuid, unsigned{sizeof uuid});
    gpus.push_back({name, std::nullopt, *uuid ? uuid : std::to_string(gpus.size()), false, index});
    if (Nvml::Memory memory{}; nvml.call("nvmlDeviceGetMemoryInfo", device, &memory)) {
      gpus.back().memory_bytes = memory.total;
    }
  }
  return gpus;
}

/// As CUDA reads its variable: indices or the starts of UUIDs, up to the first that names no card.
std::vector<Gpu> visible_among(std::vector<Gpu> const& gpus) {
  char const* const variable = std::getenv("CUDA_VISIBLE_DEVICES");
  if (!variable) return gpus;
  std::vector<Gpu> visible;
  std::istringstream list(variable);
  for (std::string id; std::getline(list >> std::ws, id, ',');) {
    auto const is_named = [&](Gpu const& gpu) {
      return id == std::to_string(&gpu - gpus.data()) ||
             (id.starts_with("GPU-") && gpu.id.starts_with(id));
    };
    auto const found = std::ranges::find_if(gpus, is_named);
    if (found != gpus.end()) {
      visible.push_back(*found);
    } else if (id.starts_with("MIG-") && !gpus.empty()) {
      visible.push_back({gpus.front().name + " (MIG)", std::nullopt, id});
    } else {
      break;
    }
  }
  return visible;
}

}  // namespace

Hardware detect_hardware() {
  int const cores =
      cores_within_quota(std::ssize(allowed_cpus()), "/proc/self/cgroup", "/sys/fs/cgroup");
  std::vector<Gpu> const nvidia = nvidia_gpus();
  return {cpu_model(), cores, nvidia.empty() ? amd_gpus("/") : visible_among(nvidia)};
}

std::vector<int> allowed_cpus() {
  cpu_set_t allowed;
  // It fails on a machine with more CPUs than the set holds.
  bool const all = ::sched_getaffinity(0, sizeof allowed, &allowed) != 0;
  std::set<std::array<int, 3>> places;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (!all && !CPU_ISSET(cpu, &allowed)) continue;
    Path const topology = "/sys/devices/system/cpu/cpu" + std::to_string(cpu) + "/topology";
    std::array<int, 3> place = {0, cpu, cpu};
    std::ifstream(topology / "physical_package_id") >> place[0];
    std::ifstream(topology / "thread_siblings_list") >> place[1];
    places.insert(place);
  }
  return list_of(places, [](auto const& place) { return place[2]; });
}

int cores_within_quota(int cores, Path const& membership, Path const& mount) {
  double least = cores;
  std::ifstream lines(membership);
  for (std::string id, controllers, group; std::getline(lines, id, ':') &&
                                           std::getline(lines, controllers, ':') &&
                                           std::getline(lines, group);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos)
      continue;
    Path folder = mount / controllers;
    least = std::min(least, quota_of(folder));
    for (Path const& part : Path(group).relative_path())
      least = std::min(least, quota_of(folder /= part));
  }
  return static_cast<int>(std::ceil(least));
}

}  // namespace bench
