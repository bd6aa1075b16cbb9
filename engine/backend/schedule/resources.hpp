#pragma once

#include "backend/gpu.hpp"
#include "backend/run.hpp"
#include "backend/schedule/scheduler.hpp"

/// Turns a run's options into a card, streams and batches. Each throws `InputError` if the machine
/// cannot meet them.
namespace shower {

/// About how many cores a GPU is worth. In `mixed`, the CPUs leave it the last primaries, so that
/// it never waits for them.
inline constexpr std::uint64_t cores_per_gpu = 2000;

/// Null in mode `cpu`.
std::unique_ptr<Gpu> gpu_for(RunOptions const& options);

/// Whether it asks for so few slots that the card's memory must be scarce.
bool is_frugal(RunOptions const& options);

/// About 0.2 ms of work or more, and several batches for each thread.
std::uint64_t cpu_batch(Slice const& slice, int threads);

/// `slice` is the run's first, and `gpu` has had its upload.
void fill_defaults(RunOptions& options, Slice const& slice, Gpu const* gpu);

// These need the defaults filled in.
std::vector<Executor*> add_executors(Gpu& gpu, RunOptions const& options);
ExecutorShare executor_share(RunOptions const& options, World const* host_world = nullptr);

}  // namespace shower
