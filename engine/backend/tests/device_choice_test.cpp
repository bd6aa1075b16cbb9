#include "backend/schedule/device_choice.hpp"

#include <gtest/gtest.h>

namespace shower {
namespace {

/// The mean time of a thread's jobs, by a made-up clock.
double mean_job_time(DeviceChoice& choice, double guess, double on_core, double on_card) {
  constexpr int jobs = 5000;
  double sum = 0;
  for (int job = 0; job < jobs; ++job) {
    if (choice.card_is_sooner(guess)) {
      choice.note_wait(on_card);
      sum += on_card;
    } else {
      choice.note_core(guess, on_core);
      sum += on_core;
    }
  }
  return sum / jobs;
}

TEST(DeviceChoice, TakesTheSoonerWhateverTheGuess) {
  for (double const on_core : {0.002, 0.022, 0.1, 0.6, 13.0}) {
    for (double const on_card : {0.01, 0.06, 0.3}) {
      for (double const error : {0.1, 0.5, 3.0}) {
        DeviceChoice choice;
        EXPECT_LT(mean_job_time(choice, error * on_core, on_core, on_card),
                  1.02 * std::min(on_core, on_card))
            << on_core << " " << on_card << " " << error;
      }
    }
  }
}

TEST(DeviceChoice, ComesBackToACardThatWasSlowForAWhile) {
  DeviceChoice choice;
  EXPECT_NEAR(mean_job_time(choice, 0.05, 0.1, 0.5), 0.1, 0.002);
  mean_job_time(choice, 0.05, 0.1, 0.01);
  EXPECT_NEAR(mean_job_time(choice, 0.05, 0.1, 0.01), 0.01, 0.0002);
}

TEST(DeviceChoice, ComesBackToACoreThatOnceStalled) {
  DeviceChoice choice;
  choice.note_core(0.01, 0.3);
  mean_job_time(choice, 0.01, 0.022, 0.06);
  EXPECT_NEAR(mean_job_time(choice, 0.01, 0.022, 0.06), 0.022, 0.0005);
}

TEST(DeviceChoice, OneLongWaitDoesNotPutItOffTheCard) {
  DeviceChoice choice;
  mean_job_time(choice, 0.05, 0.1, 0.01);
  choice.note_core(0.05, 0.1);
  choice.note_wait(2);
  EXPECT_TRUE(choice.card_is_sooner(0.05));
}

}  // namespace
}  // namespace shower
