#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "transport/source/events.hpp"

namespace shower {

inline constexpr double max_start_coordinate = 1e12;

/// The events of one file, in turn. Each call may throw `InputError`.
class EventSource {
 public:
  EventSource() = default;
  EventSource(EventSource const&) = delete;
  EventSource& operator=(EventSource const&) = delete;
  virtual ~EventSource() = default;

  virtual std::optional<Event> next() = 0;
  /// Quicker, for its weight alone.
  virtual std::optional<double> skim() = 0;
  /// Names the place of the last event.
  [[noreturn]] virtual void fail(std::string_view cause) const = 0;
};

/// HepMC's ASCII formats 2 and 3.
std::unique_ptr<EventSource> open_hepmc(std::filesystem::path const& path);
std::unique_ptr<EventSource> open_crossings(std::filesystem::path const& path);

}  // namespace shower
