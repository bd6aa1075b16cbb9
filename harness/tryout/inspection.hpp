#pragma once

#include <array>
#include <optional>
#include <string>

#include "support/json.hpp"
#include "support/process.hpp"

namespace bench {

using Point = std::array<double, 3>;

struct Box {
  Point low{};
  Point high{};
};

struct Overlaps {
  std::int64_t found = 0;
  bool is_complete = true;  ///< Whether the search was.
  Words deepest{};          ///< A few, in words.
};

/// What `shower-sim check` says of a geometry.
struct Inspection {
  std::optional<std::string> refusal{};  ///< Why it cannot read it. The rest is then unset.
  std::int64_t logical_volumes = 0;
  double touchables = 0;
  bool has_sensitive_volumes = false;
  Box world{};
  Box contents{};  ///< The world, if it holds nothing.
  double setup_seconds = 0;
  std::optional<Overlaps> overlaps{};  ///< Unset if the search took too long.
};

/// `options` are further ones for `check`. Throws `std::runtime_error` if the program fails.
Inspection inspect(Path const& program, Path const& geometry, Words const& options,
                   Seconds for_overlaps);

/// Those of the briefer search that a run makes, if its result has them.
std::optional<Overlaps> overlaps_in_result(JsonNode const& result);

/// Whether a program has called its input bad, or beyond it.
inline bool has_refused(ProcessResult const& process) {
  return process.ending == Ending::exited && process.code == 2;
}

/// Its message then, without its name.
std::string refusal_of(ProcessResult const& process);

}  // namespace bench
