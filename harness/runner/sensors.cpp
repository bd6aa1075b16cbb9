#include "runner/sensors.hpp"

#include <fstream>

#include "catalog/amd_gpus.hpp"
#include "catalog/nvml.hpp"

namespace bench {
namespace {

/// Of nvmlClocksEventReasons, those that slow a busy card against its owner's will.
constexpr std::array<std::pair<unsigned long long, char const*>, 5> throttle_reasons = {
    {{0x4, "power-cap"},
     {0x8, "hardware-slowdown"},
     {0x20, "thermal"},
     {0x40, "hardware-thermal"},
     {0x80, "power-brake"}}};

struct NvidiaSensor {
  std::shared_ptr<Nvml const> nvml = std::make_shared<Nvml const>();
  void* device = nullptr;

  template<class Value, class... Choice>
  std::optional<Value> ask(char const* function, Choice... choice) const {
    Value value{};
    return nvml->call(function, device, choice..., &value) ? std::optional(value) : std::nullopt;
  }

  std::optional<std::int64_t> count_processes() const {
    std::array<std::array<std::uint64_t, 3>, 512> processes;  // nvmlProcessInfo_v2_t
    for (char const* function :
         {"nvmlDeviceGetComputeRunningProcesses_v3", "nvmlDeviceGetComputeRunningProcesses_v2"}) {
      unsigned count = processes.size();
      if (nvml->call(function, device, &count, processes.data())) return count;
    }
    return std::nullopt;
  }

  SensorReading operator()() const {
    constexpr int multiprocessors = 1;  // NVML_CLOCK_SM
    constexpr int memory = 2;
    constexpr int die = 0;  // NVML_TEMPERATURE_GPU
    SensorReading reading;
    Energy& state = reading.state;
    if (auto const millijoules = ask<unsigned long long>("nvmlDeviceGetTotalEnergyConsumption")) {
      reading.joules = *millijoules / 1e3;
    } else if (auto const milliwatts = ask<unsigned>("nvmlDeviceGetPowerUsage")) {
      state.gpu_watts = *milliwatts / 1e3;
    }
    state.clock_mhz = state.least_clock_mhz =
        ask<unsigned>("nvmlDeviceGetClockInfo", multiprocessors);
    state.top_clock_mhz = ask<unsigned>("nvmlDeviceGetMaxClockInfo", multiprocessors);
    state.memory_clock_mhz = ask<unsigned>("nvmlDeviceGetClockInfo", memory);
    state.celsius = ask<unsigned>("nvmlDeviceGetTemperature", die);
    auto reasons = ask<unsigned long long>("nvmlDeviceGetCurrentClocksEventReasons");
    if (!reasons) reasons = ask<unsigned long long>("nvmlDeviceGetCurrentClocksThrottleReasons");
    if (reasons) state.throttling.emplace();
    for (auto const& [bit, name] : throttle_reasons) {
      if (reasons.value_or(0) & bit) state.throttling->emplace_back(name);
    }
    reading.processes = count_processes();
    return reading;
  }
};

/// The number in the first of the files that has one, over `unit`.
std::optional<double> number_in(Path const& folder, Words const& files, double unit = 1) {
  for (std::string const& file : files) {
    if (double value = 0; std::ifstream(folder / file) >> value) return value / unit;
  }
  return std::nullopt;
}

struct AmdSensor {
  AmdFiles files;

  SensorReading operator()() const {
    SensorReading reading;
    Energy& state = reading.state;
    for (Path const& monitor : entries_in(files.device / "hwmon")) {
      state.gpu_watts = number_in(monitor, {"power1_average", "power1_input"}, 1e6);
      state.clock_mhz = state.least_clock_mhz = number_in(monitor, {"freq1_input"}, 1e6);
      state.memory_clock_mhz = number_in(monitor, {"freq2_input"}, 1e6);
      state.celsius = number_in(monitor, {"temp1_input", "temp2_input"}, 1e3);
    }
    for (Path const& process : entries_in(files.processes)) {
      if (number_in(process, {files.memory_in_use}) > 0)
        reading.processes = reading.processes.value_or(0) + 1;
    }
    return reading;
  }
};

struct RaplSensor {
  struct Package {
    Path folder;
    double range;  ///< Its counter wraps here.
    double last;
  };

  std::vector<Package> packages;
  double joules = 0;

  SensorReading operator()() {
    SensorReading reading;
    for (Package& package : packages) {
      auto const now = number_in(package.folder, {"energy_uj"}, 1e6);
      if (!now) return reading;
      joules += *now - package.last + (*now < package.last ? package.range : 0);
      package.last = *now;
    }
    reading.joules = joules;
    return reading;
  }
};

}  // namespace

Sensor card_sensor(Gpu const& gpu, Path const& root) {
  if (!gpu.number) return {};
  if (gpu.is_amd) return AmdSensor{amd_files(root, *gpu.number)};
  NvidiaSensor sensor;
  bool const is_there =
      sensor.nvml->call("nvmlDeviceGetHandleByIndex_v2", *gpu.number, &sensor.device);
  return is_there ? Sensor(sensor) : Sensor();
}

Sensor package_sensor(Path const& root) {
  RaplSensor sensor;
  for (Path const& zone : entries_in(root / "sys/class/powercap")) {
    std::string name;
    std::ifstream(zone / "name") >> name;
    // AMD's have these names too. The zones `intel-rapl-mmio` show the same packages again.
    if (!zone.filename().string().starts_with("intel-rapl:") || !name.starts_with("package"))
      continue;
    auto const range = number_in(zone, {"max_energy_range_uj"}, 1e6);
    auto const now = number_in(zone, {"energy_uj"}, 1e6);
    if (!range || !now) return {};
    sensor.packages.push_back({zone, *range, *now});
  }
  return sensor.packages.empty() ? Sensor() : Sensor(sensor);
}

}  // namespace bench
