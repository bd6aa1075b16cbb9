#pragma once

#include "results/summary.hpp"

/// What `showerbench scale` stores of one case.
namespace bench {

/// What there are several of: threads of one process, MPI ranks, or unconnected processes.
enum class Workers { threads, ranks, processes };

/// In the order of `Workers`.
inline constexpr std::array<std::string_view, 3> workers_names = {"threads", "ranks", "processes"};

/// One repeat. Of separate processes it has the longest times, and the sum of their rates.
struct ScalingSample {
  double primaries_per_s = 0;
  std::optional<double> setup_seconds{};
  double transport_seconds = 0;
  std::optional<double> reduction_seconds{};
  double wall_seconds = 0;
};

struct ScalingPoint {
  int workers = 1;
  std::int64_t primaries = 0;  ///< Of all the workers.
  std::optional<std::string> digest{};
  std::vector<ScalingSample> repeats{};

  /// These need a repeat.
  Estimate rate() const;
  std::optional<double> mean(std::optional<double> ScalingSample::*seconds) const;
  double transport_seconds() const;

  /// Each worker's rate, over that of `base`.
  double efficiency(ScalingPoint const& base) const;

  /// The same, with set-up and reduction counted in the time.
  double overall_efficiency(ScalingPoint const& base) const;
};

struct ScalingSeries {
  Workers over = Workers::threads;
  bool is_weak = false;  ///< Whether the work grows with the workers.
  int threads_each = 1;
  std::vector<ScalingPoint> points{};  ///< The fewest workers first.
  Status status = Status::ok;
  std::optional<std::string> message{};

  std::string over_name() const { return std::string(workers_names[static_cast<int>(over)]); }
  char const* kind() const { return is_weak ? "weak" : "strong"; }
};

struct Scaling {
  Case key;
  std::string system;
  std::string hardware;
  std::string started;
  std::string input_sha256;
  std::optional<JsonNode> build;
  std::vector<ScalingSeries> series{};
  bool finished = false;

  /// The most threads' rate over that of as many separate processes, from their repeats in pairs.
  std::optional<Estimate> threads_over_processes() const;
};

std::string scaling_file_text(Scaling const& scaling);

}  // namespace bench
