#include "backend/schedule/resources.hpp"

#include "core/error.hpp"

namespace shower {
namespace {

/// The rate rises slowly with the slots. With the runtime's own memory, this stays under 6 GB.
constexpr double default_bytes = 5.45e9;
/// What the queues get however large the world is. Soft primaries have few tracks each, and need no
/// more to fill the card.
constexpr double least_queue_bytes = 1.28e9;
constexpr double least_showering = 1 * units::MeV;
constexpr std::uint64_t round_slots = 50'000;
constexpr int most_straggler_threads = 4;
constexpr double least_capacity = 64;
constexpr double most_capacity = 0x1p30;

std::uint64_t default_slots(MemoryNeeds const& needs, int streams, Slice const& slice) {
  bool const soft = needs.secondary_factor == 1 && slice.highest_energy > 0 &&
                    slice.highest_energy < least_showering;
  double const left = default_bytes - static_cast<double>(needs.fixed + streams * needs.per_stream);
  auto const bytes = static_cast<std::uint64_t>(std::max(soft ? 0 : left, least_queue_bytes) /
                                                needs.secondary_factor);
  return bytes / needs.per_slot / round_slots * round_slots;
}

}  // namespace

std::unique_ptr<Gpu> gpu_for(RunOptions const& options) try {
  return options.mode == Mode::cpu ? nullptr : open_gpu(options.device);
} catch (NoUsableGpu const& error) {
  throw InputError("{}", error.what());
}

bool is_frugal(RunOptions const& options) {
  return options.track_slots && *options.track_slots < 1'000'000;
}

std::uint64_t cpu_batch(Slice const& slice, int threads) {
  auto const cheap =
      static_cast<std::uint64_t>(100 * units::MeV / (slice.mean_energy() + units::MeV));
  return std::max<std::uint64_t>(
      std::min(cheap, slice.primaries / (8 * static_cast<std::uint64_t>(threads))), 1);
}

void fill_defaults(RunOptions& options, Slice const& slice, Gpu const* gpu) {
  int const streams = options.streams.value_or(options.mode == Mode::gpu_sync ? 1 : 2);
  MemoryNeeds const needs = gpu != nullptr ? gpu->needs() : MemoryNeeds{};
  double const factor = options.secondary_factor.value_or(needs.secondary_factor);
  std::uint64_t slots = default_slots(needs, streams, slice);
  int threads = available_cores();
  if (gpu != nullptr) {
    double const fitting = 0.5 * static_cast<double>(gpu->free_bytes()) /
                           (static_cast<double>(needs.per_slot) * factor);
    slots = std::min(slots, static_cast<std::uint64_t>(fitting) + 1);
    // Each stream keeps a core busy.
    threads = options.mode == Mode::mixed ? std::max(threads - streams, 1) : 1;
  }
  options.streams = streams;
  options.secondary_factor = factor;
  options.track_slots = options.track_slots.value_or(slots);
  options.threads = options.threads.value_or(threads);
  options.primary_batch = options.primary_batch.value_or(
      gpu != nullptr ? *options.track_slots : cpu_batch(slice, *options.threads));
}

std::vector<Executor*> add_executors(Gpu& gpu, RunOptions const& options) {
  double const slots = static_cast<double>(*options.track_slots) / *options.streams;
  double const capacity = std::max(slots * *options.secondary_factor, least_capacity);
  double const needed = capacity * static_cast<double>(gpu.needs().per_slot) * *options.streams;
  auto const available = static_cast<double>(gpu.free_bytes());
  if (capacity > most_capacity || needed > available) {
    throw InputError(
        "run.track_slots: out of memory: {} slots with a secondary_factor of {} need {:.1f} GB, "
        "and the GPU has {:.1f} GB free",
        *options.track_slots, *options.secondary_factor, needed / 1e9, available / 1e9);
  }
  std::vector<Executor*> executors(*options.streams);
  for (Executor*& executor : executors) {
    executor =
        &gpu.add_executor(static_cast<std::uint32_t>(capacity), options.mode == Mode::gpu_sync);
  }
  return executors;
}

ExecutorShare executor_share(RunOptions const& options, World const* host_world) {
  // Floats are rounded differently on a CPU.
  bool const same_bits = options.precision == Precision::double_precision;
  return {std::max<std::uint64_t>(*options.track_slots / *options.streams, 1),
          *options.primary_batch, same_bits ? host_world : nullptr,
          std::min(available_cores(), most_straggler_threads)};
}

}  // namespace shower
