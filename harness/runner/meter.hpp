#pragma once

#include "engines/execute.hpp"
#include "runner/sensors.hpp"

namespace bench {

/// A time of transport, and the instances that shared a sensor's hardware in it.
struct MeterWindow {
  double start;  ///< Seconds since 1970.
  double seconds;
  std::int64_t sharers = 1;
};

/// One instance's part of what the readings within a window show. `watts` is where the power goes.
Energy energy_within(std::vector<SensorReading> const& readings, MeterWindow const& window,
                     std::optional<double> Energy::*watts);

/// As `execute`, and gives each sample the energy of its transport. The sensors are read from this
/// process, ten times a second, so any engine can be measured.
Success execute_metered(Job const& job, Work const& work, Seconds timeout);

}  // namespace bench
