#include "runner/meter.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace bench {
namespace {

constexpr double between_readings = 0.09;

/// A card's counter moves in steps of up to 0.1 s, which would swamp a shorter time.
constexpr double least_metered_seconds = 0.5;

double unix_time() { return Seconds(std::chrono::system_clock::now().time_since_epoch()).count(); }

struct SensorLog {
  Sensor sensor;
  std::vector<SensorReading> readings{};
  std::int64_t sharers = 0;

  void read() {
    double const now = unix_time();
    if (!sensor || (!readings.empty() && now < readings.back().time + between_readings)) return;
    readings.emplace_back(sensor()).time = now;
  }
};

/// Whether the engine's entry may send it to another card than its slot's.
bool chooses_own_card(EngineEntry const& entry, Slot const& slot) {
  auto const is_choice = [&](auto const& variable) {
    return variable.first.ends_with("_VISIBLE_DEVICES") &&
           !slot.environment.contains(variable.first);
  };
  return std::ranges::any_of(entry.environment, is_choice) ||
         (entry.input && entry.input->value().contains(Json::json_pointer("/run/device")));
}

}  // namespace

Energy energy_within(std::vector<SensorReading> const& readings, MeterWindow const& window,
                     std::optional<double> Energy::*watts) {
  std::vector<Energy> states;
  std::vector<SensorReading const*> counted;
  for (SensorReading const& reading : readings) {
    if (reading.time < window.start || reading.time > window.start + window.seconds) continue;
    Energy& state = states.emplace_back(reading.state);
    // Processes are counted, since their numbers differ within a container. A list that lacks even
    // the engine says nothing of others.
    if (reading.processes >= window.sharers)
      state.other_users = *reading.processes - window.sharers;
    if (reading.joules || state.*watts) counted.push_back(&reading);
  }
  Energy energy = combine(states).value_or(Energy());
  std::optional<double>& power = energy.*watts;
  if (counted.empty()) return energy;
  SensorReading const& first = *counted.front();
  SensorReading const& last = *counted.back();
  double const seconds = last.time - first.time;
  if (first.joules && last.joules > first.joules) power = (*last.joules - *first.joules) / seconds;
  if (seconds < least_metered_seconds || !(power > 0)) power.reset();
  if (power) *power /= window.sharers;
  return energy;
}

Success execute_metered(Job const& job, Work const& work, Seconds timeout) {
  std::vector<Slot> const& slots = job.division.slots;
  SensorLog packages{package_sensor("/")};
  std::map<std::optional<unsigned>, SensorLog> cards;
  for (Slot const& slot : slots) {
    SensorLog& card = cards[slot.gpu.number];
    if (card.sharers++ == 0 && needs_gpu(job.key.mode) &&
        !chooses_own_card(job.engine->entry(), slot))
      card.sensor = card_sensor(slot.gpu, "/");
  }
  double const launch = unix_time();
  Success success = execute(job, work, timeout, [&] {
    packages.read();
    for (auto& [number, card] : cards) card.read();
  });
  for (std::size_t i = 0; i < slots.size(); ++i) {
    Sample& sample = success.samples[i];
    double const seconds = sample.transport_seconds;
    double const start = sample.transport_start.value_or(launch + sample.wall_seconds - seconds);
    SensorLog const& card = cards[slots[i].gpu.number];
    sample.energy = combine(std::array{
        energy_within(card.readings, {start, seconds, card.sharers}, &Energy::gpu_watts),
        energy_within(packages.readings, {start, seconds, std::ssize(slots)}, &Energy::cpu_watts)});
  }
  return success;
}

}  // namespace bench
