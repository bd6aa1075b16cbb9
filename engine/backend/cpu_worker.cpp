#include "backend/cpu_worker.hpp"

#include <vector>

#include "backend/host_tallies.hpp"
#include "transport/actions.hpp"

namespace shower {
namespace {

class Worker : public HostTallies {
 public:
  explicit Worker(World const& world) : HostTallies(world.cell_count), world_(world) {}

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

}  // namespace

std::uint64_t transport_on_cpu(World const& world, CpuShare share, Primaries& primaries,
                               Totals& totals) {
  Worker worker(world);
  std::uint64_t const between_drains = primaries.between_drains();
  std::uint64_t done = 0;
  do {
    Batch const batch = primaries.take(share.batch);
    for (std::uint64_t i = 0; i < batch.count; ++i) {
      worker.shower(batch.first + i);
      if (++done % between_drains == 0) worker.drain(totals);
    }
  } while (primaries.remaining() > share.reserve);
  worker.drain(totals);
  return done;
}

}  // namespace shower
