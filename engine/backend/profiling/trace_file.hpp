#pragma once

#include <cstdint>
#include <cstdio>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/stopwatch.hpp"

namespace shower {

/// A run's ranges and its population of tracks, in the Trace Event Format that Perfetto opens. Its
/// size is bounded, however long the run. Any thread may add to it.
class TraceFile {
 public:
  /// `%p` in the name becomes the process's number. Throws `InputError` if it cannot be made.
  explicit TraceFile(std::string name);

  [[nodiscard]] double seconds() const { return clock_.seconds(); }

  /// Whether there is room for a span. Asked at its start, so that the outer ones are kept.
  bool reserve_span();

  /// It ends now, on the calling thread. JSON must not need to escape the name.
  void add_span(std::string_view name, double start);

  void add_tracks(std::int64_t change, std::uint64_t rounds);
  void add_action_seconds(std::string_view action, double seconds);

  /// Writes the file, or tells standard error why it cannot.
  void finish();

 private:
  struct Headcount {
    double seconds = 0;
    std::int64_t tracks = 0;
    std::uint64_t rounds = 0;
  };

  Stopwatch clock_;
  std::string name_;
  std::FILE* file_;
  std::mutex mutex_;
  std::uint64_t spans_asked_ = 0;
  std::string spans_;
  Headcount now_;
  std::vector<Headcount> population_;
  double interval_ = 1e-5;  ///< The least between two entries of `population_`.
  std::map<std::string_view, double> action_seconds_;
};

}  // namespace shower
