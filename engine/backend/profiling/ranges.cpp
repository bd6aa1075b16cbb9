#include "backend/profiling/ranges.hpp"

#include <cstdlib>

#include "backend/profiling/markers.hpp"
#include "backend/profiling/trace_file.hpp"
#include "core/error.hpp"

namespace shower {
namespace {

std::string variable(char const* name) {
  char const* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Null while they are off.
Markers const* current_markers() {
  static std::optional<Markers> const markers = [] {
    std::string const value = variable("SHOWERBENCH_RANGES");
    if (value == "1") return std::optional(Markers());
    if (value.empty() || value == "0") return std::optional<Markers>();
    throw InputError("SHOWERBENCH_RANGES must be 0 or 1, not '{}'", value);
  }();
  return markers ? &*markers : nullptr;
}

}  // namespace

bool ranges_are_on() {
  static bool const on = current_markers() != nullptr || current_trace() != nullptr;
  return on;
}

TraceFile* current_trace() {
  // Never destroyed: a program that offloads may still have threads when it exits.
  static TraceFile* const trace = []() -> TraceFile* {
    std::string const name = variable("SHOWERBENCH_TRACE");
    if (name.empty()) return nullptr;
    auto* const file = new TraceFile(name);
    std::atexit([] { current_trace()->finish(); });
    return file;
  }();
  return trace;
}

NamedRange::NamedRange(std::string_view name, std::optional<std::uint64_t> number) {
  if (!ranges_are_on()) return;
  name_ = number ? fmt::format("{} {}", name, *number) : std::string(name);
  TraceFile* const trace = current_trace();
  if (Markers const* const markers = current_markers()) markers->push(name_);
  if (trace != nullptr && trace->reserve_span()) start_ = trace->seconds();
}

NamedRange::~NamedRange() {
  if (name_.empty()) return;
  if (start_) current_trace()->add_span(name_, *start_);
  if (Markers const* const markers = current_markers()) markers->pop();
}

void TrackGauge::set(std::uint64_t tracks, std::uint64_t rounds) {
  if (trace_ == nullptr) return;
  auto const now = static_cast<std::int64_t>(tracks);
  trace_->add_tracks(now - tracks_, rounds);
  tracks_ = now;
}

}  // namespace shower
