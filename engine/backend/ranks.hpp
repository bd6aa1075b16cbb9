#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace shower {

/// The processes that share a run, as one of them sees them. Each runs the same input.
class Ranks {
 public:
  Ranks() = default;
  Ranks(Ranks const&) = delete;
  Ranks& operator=(Ranks const&) = delete;
  virtual ~Ranks() = default;

  [[nodiscard]] virtual int own() const = 0;
  [[nodiscard]] virtual int count() const = 0;

  /// Returns once every rank has called it.
  virtual void wait_for_all() = 0;

  /// Messages between two ranks keep their order. Either call may wait for the other.
  virtual void send(int to, std::span<std::uint64_t const> words) = 0;
  virtual std::vector<std::uint64_t> receive(int from) = 0;
};

}  // namespace shower
