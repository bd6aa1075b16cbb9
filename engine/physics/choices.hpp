#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core/math.hpp"

/// Draws one of many outcomes in one look-up, by Walker's (1977) aliases.
namespace shower {

struct alignas(8) Choice {
  float share;  ///< Of `own` in this cell.
  std::uint16_t own;
  std::uint16_t alias;
};

/// One cell for each outcome. The weights need not add up to 1.
std::vector<Choice> make_choices(std::vector<std::pair<std::uint16_t, double>> weights);

template<class Real>
HOST_DEVICE std::uint32_t choose(Choice const* choices, int count, Real u) {
  Real const place = u * static_cast<Real>(count);
  int const cell = math::min(static_cast<int>(place), count - 1);
  Choice const choice = choices[cell];
  return place - static_cast<Real>(cell) < choice.share ? choice.own : choice.alias;
}

}  // namespace shower
