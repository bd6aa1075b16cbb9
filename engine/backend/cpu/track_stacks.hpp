#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "transport/track.hpp"

namespace shower {

/// A CPU thread's tracks, in a stack for each action. A track stays at one address until it ends.
template<class Track>
class TrackStacks {
 public:
  [[nodiscard]] std::size_t size(Action action) const { return sizes_[index(action)]; }

  /// How many tracks have not ended.
  [[nodiscard]] std::size_t alive() const { return capacity_ - size(Action::none); }

  /// The kinetic energy of the tracks that wait.
  [[nodiscard]] double energy() const {
    double sum = 0;
    for (int action = 0; action < action_count; ++action) {
      for (std::uint32_t i = 0; i < sizes_[action]; ++i) sum += stacks_[action][i]->energy;
    }
    return sum;
  }

  void add(Track const& track, Action action) {
    if (size(Action::none) == 0) [[unlikely]] {
      grow();
    }
    push(pop(Action::none) = track, action);
  }

  Track& pop(Action action) { return *stacks_[index(action)][--sizes_[index(action)]]; }

  /// Takes back a track from `pop`. With `Action::none`, its place is free again.
  void push(Track& track, Action action) {
    stacks_[index(action)][sizes_[index(action)]++] = &track;
  }

 private:
  static std::size_t index(Action action) { return static_cast<std::size_t>(action); }

  /// Each stack has room for all the tracks, so `push` needs no test.
  __attribute__((noinline)) void grow() {
    std::size_t const more = std::max<std::size_t>(capacity_, 64);
    capacity_ += more;
    for (auto& stack : stacks_) stack.resize(capacity_);
    for (Track& track : blocks_.emplace_back(more)) push(track, Action::none);
  }

  std::array<std::vector<Track*>, action_count + 1> stacks_;
  std::array<std::uint32_t, action_count + 1> sizes_{};
  std::vector<std::vector<Track>> blocks_;
  std::size_t capacity_ = 0;
};

}  // namespace shower
