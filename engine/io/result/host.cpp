#include "io/result/host.hpp"

#include <sys/resource.h>

#include <fstream>
#include <string_view>

namespace shower {
namespace {

/// The value on the first line of the form `key: value`.
std::optional<std::string> find_entry(char const* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    std::size_t const start = line.find_first_not_of(" \t:", key.size());
    if (start != std::string::npos) return line.substr(start);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> cpu_model() { return find_entry("/proc/cpuinfo", "model name"); }

std::uint64_t peak_resident_bytes() {
  // getrusage also counts the parent's memory from before exec, so it comes second. Both give KiB.
  if (auto const peak = find_entry("/proc/self/status", "VmHWM")) return 1024 * std::stoull(*peak);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024 * static_cast<std::uint64_t>(usage.ru_maxrss);
}

}  // namespace shower
