#pragma once

#include <map>
#include <memory>
#include <stdexcept>
#include <string>

#include "backend/run.hpp"
#include "backend/schedule/executor.hpp"
#include "transport/setup.hpp"

namespace shower {

/// The bytes that one track of queue capacity takes, for the usual actions in double precision.
inline constexpr std::uint64_t bytes_per_slot = first_further * sizeof(Track);
/// What it takes besides, where queues are sorted.
inline constexpr std::uint64_t sort_bytes_per_slot = 20;

/// The bytes that a run takes of a card, besides the runtime's own.
struct MemoryNeeds {
  std::uint64_t fixed = 0;  ///< The world, and the threads' stacks.
  std::uint64_t per_stream = 0;
  std::uint64_t per_slot = bytes_per_slot + sort_bytes_per_slot;
  /// The usual `secondary_factor`. With less, interactions that may make many tracks wait for room.
  double secondary_factor = 1;
};

/// One card, and what a run keeps on it.
class Gpu {
 public:
  Gpu() = default;
  Gpu(Gpu const&) = delete;
  Gpu& operator=(Gpu const&) = delete;
  virtual ~Gpu() = default;

  /// A `frugal` run does without the kernel for few tracks, whose stack takes 0.4 GB of an H100.
  virtual void upload(Setup const& setup, bool frugal) = 0;

  /// Keeps only as much stack as the kernels of `upload` need. That holds for the whole process.
  virtual void fit_stack() {}

  /// After `upload`.
  [[nodiscard]] virtual MemoryNeeds needs() const { return {}; }

  [[nodiscard]] virtual std::uint64_t free_bytes() const = 0;

  /// Adds a stream, after `upload`. One that is `timed` waits for each action and times it.
  virtual Executor& add_executor(std::uint32_t capacity, bool timed) = 0;

  // For any thread: the card's memory, host memory to which it copies at full speed, and a line
  // between the two.
  [[nodiscard]] virtual RowMemory device_rows(std::uint32_t /*count*/) const { return {}; }
  [[nodiscard]] virtual RowMemory pinned_rows(std::uint32_t /*count*/) const { return {}; }
  [[nodiscard]] virtual std::unique_ptr<RowLine> open_line() const { return {}; }

  /// Empties the card's dose mesh, while no stream works. The cells are valid until the next call.
  virtual std::span<std::uint64_t const> take_dose() { return {}; }

  /// The mean over the timed streams.
  [[nodiscard]] virtual std::map<std::string, double> action_seconds() const = 0;
  [[nodiscard]] virtual DeviceReport report() const = 0;
};

/// There is no such card, or this build cannot use it. It stands in for `InputError`, whose header
/// nvcc cannot compile with fmt 9.
struct NoUsableGpu : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws `NoUsableGpu`.
std::unique_ptr<Gpu> open_gpu(int device);

}  // namespace shower
