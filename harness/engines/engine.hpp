#pragma once

#include <optional>
#include <string>
#include <variant>

#include "results/case_result.hpp"
#include "support/process.hpp"

namespace bench {

/// One case, ready to run on this machine.
struct Job {
  Case key;
  Problem const& problem;
  GeometryLookup geometry;
  int cores = 1;  ///< For `cpu` mode.
};

struct Success {
  Sample sample;
  JsonNode result;
};

struct Failure {
  Status status = Status::failed;
  std::string message;
  std::optional<FailedProcess> process;
};

/// What came of one engine process. It holds no private path.
using Outcome = std::variant<Success, Failure>;

/// Adapts a program that simulates showers.
class Engine {
 public:
  virtual ~Engine() = default;

  /// The program's account of how it was built.
  virtual std::optional<JsonNode> build() const = 0;

  virtual bool supports(Case const& key) const = 0;

  /// Simulates the first `primaries` of the job's problem, in a process of its own.
  virtual Outcome run(Job const& job, std::int64_t primaries, Seconds timeout) const = 0;
};

}  // namespace bench
