#pragma once

#include <array>
#include <string_view>

namespace shower {

/// A key of an input's `run` that changes only the speed, and so may be tuned.
struct SettingRow {
  std::string_view name;
  double least;
  double most;
  bool is_whole;
  std::string_view meaning;
};

inline constexpr std::array setting_rows = {
    SettingRow{"track_slots", 1, 1e12, true, "Tracks to keep in flight on the GPU"},
    SettingRow{"primary_batch", 1, 1e12, true, "The most primaries that a worker takes at once"},
    SettingRow{"secondary_factor", 1e-3, 1e3, false, "Scales the queues' room for secondaries"},
    SettingRow{"streams", 1, 64, true, "Independent sets of queues on the GPU"},
    SettingRow{"threads", 1, 4096, true, "CPU threads that transport"}};

}  // namespace shower
