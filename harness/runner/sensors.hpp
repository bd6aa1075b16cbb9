#pragma once

#include <functional>

#include "catalog/system.hpp"
#include "results/energy.hpp"

namespace bench {

/// What a card or the processors show at one moment.
struct SensorReading {
  double time = 0;               ///< Seconds since 1970.
  std::optional<double> joules;  ///< Since some earlier moment.
  std::optional<std::int64_t> processes;
  Energy state;  ///< With watts only from a card that counts no joules.
};

/// It gives all but the time. Empty where there is nothing to read.
using Sensor = std::function<SensorReading()>;

/// From NVML, or from the files of AMD's driver. `root` holds `sys/`.
Sensor card_sensor(Gpu const& gpu, Path const& root);

/// All the processors' packages, from RAPL.
Sensor package_sensor(Path const& root);

}  // namespace bench
