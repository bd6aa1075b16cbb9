#include "backend/schedule/scheduler.hpp"

#include <numeric>
#include <vector>

#include "backend/cpu/cpu_worker.hpp"
#include "backend/profiling/ranges.hpp"
#include "core/parallel.hpp"

namespace shower {
namespace {

/// Tracks for which the queues have no room just now.
class Overflow {
 public:
  /// Leaves at least an eighth of each queue free, which lets the next round take some tracks.
  void balance(Executor& executor) {
    std::size_t const capacity = executor.capacity();
    QueueSizes const sizes = executor.sizes();
    for (std::size_t index = 0; index < sizes.size(); ++index) {
      auto const action = static_cast<Action>(index);
      std::vector<FullTrack>& held = held_[index];
      if (sizes[index] > capacity - capacity / 8) {
        std::size_t const count = sizes[index] - capacity / 2;
        held.resize(held.size() + count);
        executor.unload(action, std::span(held).last(count));
      } else if (sizes[index] < capacity / 4 && !held.empty()) {
        // The newest first: that finishes showers, and keeps this store small.
        std::size_t const count = std::min(held.size(), capacity / 4);
        executor.load(action, std::span(held).last(count));
        held.resize(held.size() - count);
      }
    }
  }

  [[nodiscard]] std::uint64_t size() const {
    std::uint64_t size = 0;
    for (std::vector<FullTrack> const& held : held_) size += held.size();
    return size;
  }

 private:
  std::array<std::vector<FullTrack>, action_count> held_;
};

/// How many primaries fit, whatever their kind, and still leave the round room to work.
std::uint64_t room_for_primaries(QueueSizes const& sizes, std::uint32_t capacity) {
  std::uint32_t const fullest = std::max(sizes[static_cast<int>(Action::charged_interior)],
                                         sizes[static_cast<int>(Action::photon_flight)]);
  return std::uint64_t{capacity - fullest} * 2 / 3;
}

/// A core ends this many tracks sooner than a GPU's rounds do. A track that circles in a field
/// can take hundreds of rounds.
constexpr std::uint64_t most_stragglers = 256;
/// Tracks count as stragglers this many rounds after the last start, when showers have passed their
/// widest.
constexpr int rounds_to_straggle = 48;
/// With more energy than this they are showers still to come, which are for the GPU.
constexpr double most_straggling_energy = 10 * units::GeV;

/// Ends the executor's tracks on the host.
void finish_stragglers(Executor& executor, ExecutorShare const& share, Totals& totals) {
  NamedRange const range("stragglers");
  QueueSizes const sizes = executor.sizes();
  std::vector<std::vector<WaitingTrack>> parts(share.host_threads);
  std::size_t dealt = 0;
  for (int queue = 0; queue < action_count; ++queue) {
    auto const action = static_cast<Action>(queue);
    std::vector<FullTrack> tracks(sizes[queue]);
    executor.unload(action, tracks);
    for (FullTrack const& track : tracks) parts[dealt++ % parts.size()].push_back({track, action});
  }
  for_each_index(std::min(dealt, parts.size()), share.host_threads,
                 [&](std::size_t part) { finish_on_cpu(*share.host_world, parts[part], totals); });
}

}  // namespace

void transport_in_rounds(Executor& executor, ExecutorShare share, Primaries& primaries,
                         Totals& totals) {
  std::uint64_t const between_drains = primaries.between_drains();
  auto const target =
      static_cast<double>(std::min<std::uint64_t>(share.tracks, executor.capacity()));
  if (!executor.admission || !executor.admission->resume(target, primaries.energy())) {
    executor.admission.emplace(target, primaries.energy());
  }
  Admission& admission = *executor.admission;
  Overflow overflow;
  std::uint64_t undrained = 0;
  int rounds_since_start = 0;
  TrackGauge gauge;
  while (true) {
    NamedRange const range("round");
    overflow.balance(executor);
    QueueSizes const sizes = executor.sizes();
    std::uint64_t const population = std::accumulate(sizes.begin(), sizes.end(), overflow.size());
    std::uint64_t wanted = 0;
    if (primaries.remaining() > 0) {
      double const energy = admission.needs_energy() ? executor.energy() : 0;
      wanted =
          std::min({admission.next(static_cast<double>(population + executor.crowding()), energy),
                    room_for_primaries(sizes, executor.capacity()), share.batch, between_drains});
    }
    Batch const batch = overflow.size() == 0 ? primaries.take(wanted) : Batch{};
    if (population == 0 && batch.count == 0) break;
    rounds_since_start = batch.count > 0 ? 0 : rounds_since_start + 1;
    if (share.host_world != nullptr && population <= most_stragglers &&
        rounds_since_start > rounds_to_straggle && primaries.remaining() == 0) {
      if (executor.energy() <= most_straggling_energy) {
        finish_stragglers(executor, share, totals);
      }
      rounds_since_start = 0;
      continue;
    }
    gauge.set(population + batch.count, 1);
    executor.run_round(batch);
    executor.relieve(totals.rows());
    undrained += batch.count;
    if (undrained >= between_drains) {
      executor.drain(totals);
      undrained = 0;
    }
  }
  executor.drain(totals);
}

}  // namespace shower
