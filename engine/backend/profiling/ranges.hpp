#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// What a run shows to profilers. SHOWERBENCH_RANGES=1 passes its ranges to NVTX and ROCTX, and
/// SHOWERBENCH_TRACE=FILE writes them to a file when the process exits.
namespace shower {

class TraceFile;

/// Whether either variable is set. This and all below throw `InputError` for a bad value.
bool ranges_are_on();

/// Null unless a trace is being made.
TraceFile* current_trace();

/// Names the calling thread's time from here to its end.
class NamedRange {
 public:
  /// A number follows the name.
  explicit NamedRange(std::string_view name, std::optional<std::uint64_t> number = std::nullopt);
  NamedRange(NamedRange const&) = delete;
  NamedRange& operator=(NamedRange const&) = delete;
  ~NamedRange();

 private:
  std::string name_;             ///< Empty while ranges are off.
  std::optional<double> start_;  ///< If the trace has room for it.
};

/// One worker's part of the trace's population of tracks.
class TrackGauge {
 public:
  TrackGauge() = default;
  TrackGauge(TrackGauge const&) = delete;
  TrackGauge& operator=(TrackGauge const&) = delete;
  ~TrackGauge() { set(0, 0); }

  /// `rounds` is how many a stream has run since its last call.
  void set(std::uint64_t tracks, std::uint64_t rounds);

 private:
  TraceFile* trace_ = current_trace();
  std::int64_t tracks_ = 0;
};

}  // namespace shower
