#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "core/macros.hpp"
#include "core/math_tables.hpp"

/// Elementary functions that give the same bits on every CPU and GPU: they use only IEEE
/// arithmetic, where the platforms' libraries differ in the last place. All are good to 1e-13.
/// Everything that reaches a tally, set-up included, uses these and never those of <cmath>.
namespace shower::math {

template<class Real>
inline constexpr Real infinity = std::numeric_limits<Real>::infinity();

template<class To, class From>
HOST_DEVICE To bit_cast(From const& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}

/// If either argument is NaN, `min` and `max` give the second.
template<class T>
HOST_DEVICE T min(T a, T b) {
  return a < b ? a : b;
}

template<class T>
HOST_DEVICE T max(T a, T b) {
  return a > b ? a : b;
}

template<class T>
HOST_DEVICE T clamp(T x, T low, T high) {
  return min(max(x, low), high);
}

template<class T>
HOST_DEVICE constexpr T square(T x) {
  return x * x;
}

// IEEE 754 fixes the results of these.
using std::abs;
using std::copysign;
using std::fma;
using std::sqrt;

/// a + t (b - a).
template<class Real>
HOST_DEVICE Real lerp(Real a, Real b, Real t) {
  return fma(t, b - a, a);
}

/// c0 + c1 x + c2 x^2 + ...
template<class Real, class First, class... Rest>
HOST_DEVICE Real polynomial(Real x, First c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return Real(c0);
  } else {
    return fma(polynomial(x, rest...), x, Real(c0));
  }
}

namespace detail {

/// Adding this rounds to an integer, which the low word of the sum then holds.
inline constexpr double round_shift = 0x1.8p52;

HOST_DEVICE std::int32_t high_word(double x) {
  return static_cast<std::int32_t>(bit_cast<std::uint64_t>(x) >> 32);
}

HOST_DEVICE std::int32_t low_word(double x) {
  return static_cast<std::int32_t>(bit_cast<std::uint64_t>(x));
}

/// x 2^n, where both it and x are normal numbers.
HOST_DEVICE double scale(double x, std::int32_t n) {
  return bit_cast<double>(bit_cast<std::uint64_t>(x) + (static_cast<std::uint64_t>(n) << 52));
}

/// e^x as first (1 + second), with |second| < 0.011.
HOST_DEVICE Pair split_exp(double x) {
  x = max(x, -700.0);
  double const shifted = fma(x, exp_cells / ln2, round_shift);
  std::int32_t const n = low_word(shifted);
  double const r = fma(shifted - round_shift, -ln2 / exp_cells, x);
  return {scale(tables().exp[n & (exp_cells - 1)], n >> 5),
          fma(r * r, polynomial(r, 0.5, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720), r)};
}

}  // namespace detail

/// The natural logarithm of a positive, normal number.
HOST_DEVICE double log(double x) {
  // Half a cell below 0.75, so that 1 is the centre of a cell.
  std::int32_t const offset = detail::high_word(x) - 0x3fe7c000;
  std::int32_t const exponent = offset >> 20;
  auto const [inverse, logarithm] = detail::tables().log[(offset >> 15) & (detail::log_cells - 1)];
  double const r = fma(detail::scale(x, -exponent), inverse, -1.0);
  double const tail = polynomial(r, -0.5, 1.0 / 3, -0.25, 0.2, -1.0 / 6, 1.0 / 7);
  return fma(static_cast<double>(exponent), detail::ln2, logarithm) + fma(r * r, tail, r);
}

/// ln(1 + x), accurate near 0.
HOST_DEVICE double log1p(double x) {
  double const sum = 1 + x;
  return log(sum) + (x - (sum - 1)) / sum;
}

/// e^x for x below 700. Arguments below -700 count as -700.
HOST_DEVICE double exp(double x) {
  auto const [power, rest] = detail::split_exp(x);
  return fma(power, rest, power);
}

/// e^x - 1, accurate near 0.
HOST_DEVICE double expm1(double x) {
  auto const [power, rest] = detail::split_exp(x);
  return fma(power, rest, power - 1);
}

/// x^y for x > 0.
HOST_DEVICE double pow(double x, double y) { return exp(y * log(x)); }

template<class Real>
struct SinCos {
  Real sin;
  Real cos;
};

/// Sine and cosine of 2 pi `turns`, for |turns| < 2^40. Exact at multiples of a quarter turn.
HOST_DEVICE SinCos<double> sincos_turns(double turns) {
  double const shifted = fma(turns, double{detail::turn_cells}, detail::round_shift);
  auto const [sine, cosine] =
      detail::tables().turn[detail::low_word(shifted) & (detail::turn_cells - 1)];
  double const r =
      fma(shifted - detail::round_shift, -1.0 / detail::turn_cells, turns) * detail::two_pi;
  double const r2 = r * r;
  double const sin_r = fma(r * r2, polynomial(r2, -1.0 / 6, 1.0 / 120, -1.0 / 5040), r);
  double const cos_r = polynomial(r2, 1.0, -0.5, 1.0 / 24, -1.0 / 720);
  return {fma(sine, cos_r, cosine * sin_r), fma(cosine, cos_r, -sine * sin_r)};
}

HOST_DEVICE SinCos<double> sincos(double radians) { return sincos_turns(radians / detail::two_pi); }

}  // namespace shower::math
