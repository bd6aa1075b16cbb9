#include "backend/cpu_worker.hpp"

#include <unordered_map>
#include <vector>

#include "backend/host_tallies.hpp"
#include "transport/actions.hpp"

namespace shower {
namespace {

/// The tallies of a world that is not extended.
class PlainTallies : public HostTallies {
 public:
  explicit PlainTallies(World const& world) : HostTallies(world.cell_count) {}

  void begin_primary(std::uint64_t /*index*/, Totals& /*totals*/) {}
};

/// Also sums each event's deposits in each sensitive touchable.
class ExtendedTallies : public HostTallies {
 public:
  explicit ExtendedTallies(World const& world) : HostTallies(world.cell_count), world_(world) {}

  void begin_primary(std::uint64_t index, Totals& totals) {
    if (sums_.size() > most_held) move_hits(totals);
    event_ = world_.source.event_of(index);
  }

  void hit(Track const& track, std::uint32_t volume, std::uint64_t amount) {
    if (!world_.readout.keeps(volume) || amount == 0) return;
    sums_[ChannelHit::key_of(event_, channel_of(world_.geometry, world_.readout, track))] += amount;
  }

  void drain(Totals& totals) {
    HostTallies::drain(totals);
    move_hits(totals);
  }

 private:
  static constexpr std::size_t most_held = 4096;

  void move_hits(Totals& totals) {
    std::vector<ChannelHit> hits;
    hits.reserve(sums_.size());
    for (auto const& [key, quanta] : sums_) hits.push_back({key, quanta});
    totals.hits().add(hits);
    sums_.clear();
  }

  World const& world_;
  std::uint32_t event_ = 0;
  std::unordered_map<std::uint64_t, std::uint64_t> sums_;
};

template<class Tallies>
class Worker : public Tallies {
 public:
  explicit Worker(World const& world) : Tallies(world), world_(world) {}

  void emit(Track const& track, Action action) {
    if (action != Action::none) stack_.push_back({track, action});
  }

  void shower(std::uint64_t index) {
    Track track{};
    Action action = start_primary(world_, index, track, *this);
    while (true) {
      while (action != Action::none) {
        action = with_action(action, [&](auto kind) { return repeat<kind.value>(track); });
      }
      if (stack_.empty()) return;
      track = stack_.back().track;
      action = stack_.back().action;
      stack_.pop_back();
    }
  }

 private:
  struct Waiting {
    Track track;
    Action action;
  };

  /// Performs an action until the track needs another.
  template<Action Kind>
  __attribute__((noinline)) Action repeat(Track& track) {
    Action next = Kind;
    while (next == Kind) next = perform<Kind>(world_, track, *this);
    return next;
  }

  World world_;
  std::vector<Waiting> stack_;
};

template<class Tallies>
std::uint64_t work(World const& world, CpuShare share, Primaries& primaries, Totals& totals) {
  Worker<Tallies> worker(world);
  std::uint64_t const between_drains = primaries.between_drains();
  std::uint64_t done = 0;
  do {
    Batch const batch = primaries.take(share.batch);
    for (std::uint64_t i = 0; i < batch.count; ++i) {
      worker.begin_primary(batch.first + i, totals);
      worker.shower(batch.first + i);
      if (++done % between_drains == 0) worker.drain(totals);
    }
  } while (primaries.remaining() > share.reserve);
  worker.drain(totals);
  return done;
}

}  // namespace

std::uint64_t transport_on_cpu(World const& world, CpuShare share, Primaries& primaries,
                               Totals& totals) {
  return world.is_extended() ? work<ExtendedTallies>(world, share, primaries, totals)
                             : work<PlainTallies>(world, share, primaries, totals);
}

}  // namespace shower
