#include "backend/schedule/resources.hpp"

#include <gtest/gtest.h>

namespace shower {
namespace {

/// It only tells its memory.
class CardOfSize final : public Gpu {
 public:
  CardOfSize(MemoryNeeds needs, std::uint64_t free) : needs_(needs), free_(free) {}

  void upload(Setup const& /*setup*/, bool /*frugal*/) override {}
  [[nodiscard]] MemoryNeeds needs() const override { return needs_; }
  [[nodiscard]] std::uint64_t free_bytes() const override { return free_; }
  Executor& add_executor(std::uint32_t /*capacity*/, bool /*timed*/) override {
    throw std::logic_error("no streams");
  }
  [[nodiscard]] std::map<std::string, double> action_seconds() const override { return {}; }
  [[nodiscard]] DeviceReport report() const override { return {}; }

 private:
  MemoryNeeds needs_;
  std::uint64_t free_;
};

constexpr std::uint64_t gigabyte = 1'000'000'000;

/// In gigabytes, of the slots that a run gets by default.
double default_queues(MemoryNeeds needs, std::uint64_t free, double energy = 10 * units::GeV) {
  RunOptions options;
  options.mode = Mode::gpu;
  Slice slice;
  slice.highest_energy = energy;
  CardOfSize const card(needs, free);
  fill_defaults(options, slice, &card);
  return static_cast<double>(options.track_slots.value_or(0) * needs.per_slot) / gigabyte;
}

TEST(DefaultSlots, ShareABudgetWithTheWorldAndTheStreams) {
  EXPECT_NEAR(default_queues({0, 0, 720}, 80 * gigabyte), 5.43, 0.02);
  EXPECT_NEAR(default_queues({2 * gigabyte, gigabyte / 4, 920}, 80 * gigabyte), 2.925, 0.025);
}

TEST(DefaultSlots, HaveAFloorForLargeWorldsAndSoftPrimaries) {
  EXPECT_NEAR(default_queues({20 * gigabyte, 0, 720}, 60 * gigabyte), 1.26, 0.02);
  EXPECT_NEAR(default_queues({0, 0, 720}, 80 * gigabyte, 60 * units::keV), 1.26, 0.02);
}

TEST(DefaultSlots, LeaveHalfOfASmallCardFree) {
  EXPECT_NEAR(default_queues({0, 0, 884}, 2 * gigabyte), 1, 1e-5);
}

}  // namespace
}  // namespace shower
