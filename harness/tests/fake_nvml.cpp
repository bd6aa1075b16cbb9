// Stands in for NVIDIA's management library: two cards, or FAKE_NVML_CARDS, of which the first
// may not be opened. Card N draws 100 N watts. FAKE_NVML_PROCESSES and FAKE_NVML_REASONS give its
// number of users and its reasons for throttling.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>

static unsigned setting(char const* name, unsigned usual) {
  char const* const text = std::getenv(name);
  return text ? std::atoi(text) : usual;
}

extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlShutdown() { return 0; }

int nvmlDeviceGetCount_v2(unsigned* count) {
  *count = setting("FAKE_NVML_CARDS", 2);
  return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, std::uintptr_t* device) {
  *device = index;
  constexpr int no_permission = 4;
  return index == 0 ? no_permission : 0;
}

int nvmlDeviceGetName(void*, char* name, unsigned length) {
  std::snprintf(name, length, "NVIDIA Test 80GB");
  return 0;
}

int nvmlDeviceGetUUID(std::uintptr_t device, char* uuid, unsigned length) {
  std::snprintf(uuid, length, "GPU-%u-uuid", static_cast<unsigned>(device));
  return 0;
}

int nvmlDeviceGetMemoryInfo(void*, unsigned long long* total_free_used) {
  total_free_used[0] = 80ULL << 30;
  return 0;
}

int nvmlDeviceGetTotalEnergyConsumption(std::uintptr_t device, unsigned long long* millijoules) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  *millijoules = device * (100'000ULL * now.tv_sec + now.tv_nsec / 10'000);
  return 0;
}

int nvmlDeviceGetClockInfo(void*, int clock, unsigned* megahertz) {
  *megahertz = clock == 1 ? 1500 : 2600;
  return 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void*, unsigned long long* reasons) {
  *reasons = setting("FAKE_NVML_REASONS", 0);
  return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v3(void*, unsigned* count, void*) {
  *count = setting("FAKE_NVML_PROCESSES", 1);
  return 0;
}

}  // extern "C"
