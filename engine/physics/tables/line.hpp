#pragma once

#include "core/math.hpp"

namespace shower {

/// A function that is linear within a row.
template<class Real>
struct alignas(2 * sizeof(Real)) BasicLine {
  Real start;
  Real slope;

  HOST_DEVICE Real operator()(Real x) const { return math::fma(slope, x, start); }
};
using Line = BasicLine<double>;

}  // namespace shower
