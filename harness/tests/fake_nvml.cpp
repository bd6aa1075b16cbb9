// Stands in for NVIDIA's management library: two cards, or FAKE_NVML_CARDS, of which the first
// may not be opened.

#include <cstdint>
#include <cstdio>
#include <cstdlib>

extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlShutdown() { return 0; }

int nvmlDeviceGetCount_v2(unsigned* count) {
  char const* const cards = std::getenv("FAKE_NVML_CARDS");
  *count = cards ? std::atoi(cards) : 2;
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

}  // extern "C"
