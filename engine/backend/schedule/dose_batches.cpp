#include "backend/schedule/dose_batches.hpp"

#include <limits>
#include <utility>

#include "backend/profiling/ranges.hpp"

namespace shower {
namespace {

/// Whole cycles of its particles, so that the batches are alike.
std::uint64_t gun_batch_size(Beam const& gun, std::uint64_t ranks) {
  auto const parts = [](std::uint64_t whole, std::uint64_t part) { return (whole - 1) / part + 1; };
  std::uint64_t const cycle = gun.particles.size();
  std::uint64_t const share = parts(gun.events, ranks) * gun.per_event;
  auto const fitting =
      static_cast<std::uint64_t>(energy_between_drains / (gun.energy + 2 * electron_mass<>));
  std::uint64_t const size = std::min(parts(share, DoseTally::usual_batches), fitting);
  return std::min(parts(size, cycle) * cycle, 2 * fitting);
}

}  // namespace

DoseBatches::DoseBatches(DoseTally& tally, Beam const* gun, RunOptions const& options, Gpu* gpu,
                         RankShare const& share)
    : tally_(tally),
      options_(options),
      gpu_(gpu),
      share_(share),
      gun_(gun),
      size_(gun != nullptr ? gun_batch_size(*gun, share.count()) : 0) {}

std::uint64_t DoseBatches::room() const {
  if (gun_ == nullptr) return std::numeric_limits<std::uint64_t>::max();
  return DoseTally::batch_size(*gun_, size_, ended_) - primaries_;
}

void DoseBatches::add(std::uint64_t primaries) {
  if (gun_ == nullptr) return;
  primaries_ += primaries;
  if (room() > 0) return;
  ++ended_;
  end_batch(static_cast<double>(std::exchange(primaries_, 0)));
}

void DoseBatches::end_slice(Slice const& slice, Intake const& intake, bool ends_run) {
  if (gun_ != nullptr) {
    if (ends_run && primaries_ > 0) end_batch(static_cast<double>(primaries_));
  } else if ((ends_run || slice.ends_dose_batch) && intake.primaries > primaries_before_) {
    primaries_before_ = intake.primaries;
    double const size = intake.total_size();
    end_batch(size - std::exchange(size_before_, size));
  }
  if (ends_run) wait();
}

void DoseBatches::end_batch(double size) {
  NamedRange const range("dose batch");
  wait();
  std::span<std::uint64_t const> more;
  if (gpu_ != nullptr) more = gpu_->take_dose();
  if (gun_ == nullptr && share_.count() > 1) {
    share_.gather_open_batch(tally_, std::exchange(more, {}));
    if (!share_.is_first()) return;
  }
  int const threads =
      gpu_ == nullptr ? *options_.threads : std::max(available_cores() - *options_.streams, 1);
  summing_ = std::async(sums_meanwhile() ? std::launch::async : std::launch::deferred,
                        &DoseTally::end_batch, &tally_, size, more, threads);
  if (!sums_meanwhile()) wait();
}

void DoseBatches::wait() {
  if (summing_.valid()) summing_.get();
}

}  // namespace shower
