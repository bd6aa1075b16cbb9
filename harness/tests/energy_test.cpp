#include <fmt/format.h>

#include "runner/meter.hpp"
#include "tests/workspace.hpp"

namespace bench {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Optional;

/// A card that draws 100 W and is throttled until second 10, and then draws 400 W.
std::vector<SensorReading> card_readings(std::int64_t processes) {
  std::vector<SensorReading> readings;
  for (int tenth = 0; tenth <= 130; ++tenth) {
    double const time = tenth / 10.0;
    Energy state;
    state.clock_mhz = state.least_clock_mhz = tenth == 110 ? 1000 : 2000;
    state.throttling = time < 10 ? Words{"thermal"} : Words{};
    readings.push_back({time, 100 * time + 300 * std::max(time - 10, 0.0), processes, state});
  }
  return readings;
}

TEST(Metering, OnlyTheTransportCountsAndSharersDivideIt) {
  auto const within = [](std::int64_t processes, MeterWindow const& window) {
    return energy_within(card_readings(processes), window, &Energy::gpu_watts);
  };
  Energy const alone = within(1, {10.05, 2});
  EXPECT_THAT(alone.gpu_watts, Optional(DoubleNear(400, 1e-6)));
  EXPECT_EQ(alone.clock_mhz, 1950);
  EXPECT_EQ(alone.least_clock_mhz, 1000);
  EXPECT_EQ(alone.is_disturbed(), false);
  EXPECT_THAT(alone.events_per_wh(50, true), Optional(DoubleNear(450, 1e-6)));
  EXPECT_EQ(alone.events_per_wh(50, false), std::nullopt);

  EXPECT_THAT(within(2, {10.05, 2, 2}).gpu_watts, Optional(DoubleNear(200, 1e-6)));
  EXPECT_EQ(within(2, {10.05, 2, 2}).other_users, 0);
  EXPECT_EQ(within(3, {9, 2}).disturbance(),
            "the card had 2 other users, and the card was throttled (thermal)");
  EXPECT_EQ(within(0, {10.05, 2}).other_users, std::nullopt);
  EXPECT_EQ(within(1, {10.05, 0.3}).gpu_watts, std::nullopt);
  EXPECT_EQ(within(1, {20, 2}), Energy());
}

TEST(Metering, PowerCapDisturbsOnlyIfItCostsClock) {
  Energy energy;
  EXPECT_EQ(energy.is_disturbed(), std::nullopt);
  energy.throttling = Words{"power-cap"};
  energy.top_clock_mhz = 2000;
  energy.clock_mhz = 1950;
  EXPECT_EQ(energy.is_disturbed(), false);
  energy.clock_mhz = 1700;
  EXPECT_EQ(energy.is_disturbed(), true);
}

using Sensors = Workspace;

TEST_F(Sensors, PackagesAddUpAcrossAWrapAndCountOnce) {
  auto const zone = [&](std::string const& folder, std::string const& name, int joules) {
    Path const path = "sys/class/powercap/" + folder;
    write(path / "name", name + "\n");
    write(path / "max_energy_range_uj", "100000000\n");
    write(path / "energy_uj", fmt::format("{}000000\n", joules));
  };
  auto const set = [&](int first, int second) {
    zone("intel-rapl:0", "package-0", first);
    zone("intel-rapl:0:0", "core", first);
    zone("intel-rapl-mmio:0", "package-0", first);
    zone("intel-rapl:1", "package-1", second);
  };
  EXPECT_FALSE(package_sensor(root));
  set(10, 95);
  Sensor const sensor = package_sensor(root);
  set(30, 2);
  EXPECT_EQ(sensor().joules, 27);
  std::filesystem::remove(root / "sys/class/powercap/intel-rapl:1/energy_uj");
  EXPECT_EQ(sensor().joules, std::nullopt);
  EXPECT_FALSE(package_sensor(root));
}

TEST_F(Sensors, AmdCardShowsItsPowerClocksAndUsers) {
  write("sys/class/kfd/kfd/topology/nodes/2/properties", "drm_render_minor 129\n");
  write("sys/class/kfd/kfd/topology/nodes/2/gpu_id", "4242\n");
  Path const monitor = "sys/class/drm/renderD129/device/hwmon/hwmon5";
  write(monitor / "power1_input", "310000000\n");
  write(monitor / "freq1_input", "1700000000\n");
  write(monitor / "temp2_input", "61000\n");
  write("sys/class/kfd/kfd/proc/7/vram_4242", "4096\n");
  write("sys/class/kfd/kfd/proc/8/vram_4242", "0\n");
  write("sys/class/kfd/kfd/proc/8/vram_17", "4096\n");
  std::vector<SensorReading> readings(2, card_sensor({"AMD", {}, "0", true, 2}, root)());
  readings[1].time = 1;
  Energy const energy = energy_within(readings, {0, 1}, &Energy::gpu_watts);
  EXPECT_EQ(energy.gpu_watts, 310);
  EXPECT_EQ(energy.clock_mhz, 1700);
  EXPECT_EQ(energy.celsius, 61);
  EXPECT_EQ(energy.other_users, 0);
  EXPECT_EQ(energy.throttling, std::nullopt);
}

TEST_F(Sensors, RunStoresItsCardsEnergyAndIsMarkedWhenDisturbed) {
  patch("engine.json", R"({"spends_time": true})");
  Command command = on_rig("run", {"--engine", FAKE_ENGINE, "--filter", "alpha/gpu", "--repeats",
                                   "1", "--seconds", "1.5"});
  command.environment = {{"LD_LIBRARY_PATH", FAKE_NVML_FOLDER},
                         {"FAKE_NVML_CARDS", "4"},
                         {"CUDA_VISIBLE_DEVICES", "GPU-3"},
                         {"FAKE_NVML_PROCESSES", "2"},
                         {"FAKE_NVML_REASONS", "33"}};
  std::string const cause = "the card had 1 other user, and the card was throttled (thermal)";
  EXPECT_THAT(run_process(command).output,
              HasSubstr("YES: the card had 1 other user, and the card was throttled"));
  Json const measured = row("alpha/gpu");
  Json const& energy = measured.at("energy");
  double const card_watts = energy.at("gpu_watts");
  EXPECT_NEAR(card_watts, 300, 49);
  double const watts =
      card_watts + (energy["cpu_watts"].is_null() ? 0 : double(energy["cpu_watts"]));
  EXPECT_NEAR(measured.at("events_per_wh"), 100 * 3600 / watts, 1e-6);
  EXPECT_EQ(energy.at("clock_mhz"), 1500);
  EXPECT_EQ(energy.at("celsius"), nullptr);
  EXPECT_EQ(energy.at("disturbed"), true);
  EXPECT_THAT(showerbench({"check"}).log, HasSubstr("alpha/gpu was disturbed: " + cause));

  date_back();
  command.arguments.back() = "0.2";
  command.arguments.emplace_back("--no-energy");
  run_process(command);
  EXPECT_EQ(row("alpha/gpu").at("energy"), nullptr);
  EXPECT_EQ(row("alpha/gpu").at("events_per_wh"), nullptr);
}

}  // namespace
}  // namespace bench
