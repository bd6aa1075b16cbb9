#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "core/math_tables.hpp"
#include "core/wide.hpp"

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

#ifdef __CUDA_ARCH__
// With a constant argument, nvcc would use an instruction that takes three more to mend its NaNs.
template<>
HOST_DEVICE double min(double a, double b) {
  asm("{.reg .pred p; setp.lt.f64 p, %0, %1; selp.f64 %0, %0, %1, p;}" : "+d"(a) : "d"(b));
  return a;
}

template<>
HOST_DEVICE double max(double a, double b) {
  asm("{.reg .pred p; setp.gt.f64 p, %0, %1; selp.f64 %0, %0, %1, p;}" : "+d"(a) : "d"(b));
  return a;
}
#endif

template<Wide T>
HOST_DEVICE T min(T a, T b) {
  return T::min(a, b);
}

template<Wide T>
HOST_DEVICE T max(T a, T b) {
  return T::max(a, b);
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

template<Wide Real>
HOST_DEVICE Real abs(Real x) {
  return Real::from_bits(x.bits() & ~std::uint64_t{0} >> 1);
}

template<Wide Real>
HOST_DEVICE Real copysign(Real size, Real sign) {
  return Real::from_bits(abs(size).bits() | (sign.bits() & std::uint64_t{1} << 63));
}

template<Wide Real>
HOST_DEVICE Real fma(Real a, Real b, Real c) {
  return Real::fma(a, b, c);
}

template<Wide Real>
HOST_DEVICE Real sqrt(Real x) {
  return Real::sqrt(x);
}

/// Whether a double is so far from both ends of the range that `divide` and `root` may take it.
HOST_DEVICE bool is_ordinary(double x) { return abs(x) > 0x1p-900 && abs(x) < 0x1p900; }

/// a / b to the last bit, where b is ordinary, and a and the result are too or are 0 (whose sign
/// may be lost). A GPU then needs no branch for the other cases, across which it could not overlap
/// its waits.
template<class Real>
HOST_DEVICE Real divide(Same<Real> a, Real b) {
  if constexpr (std::same_as<Real, double>) {
#ifdef __CUDA_ARCH__
    // Newton's steps from the card's estimate, and a last one on the remainder (Markstein, 1990).
    double inverse = 0;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(b));
    inverse = __hiloint2double(__double2hiint(inverse), 1);
    double const error = fma(-b, inverse, 1.0);
    inverse = fma(fma(error, error, error), inverse, inverse);
    inverse = fma(fma(-b, inverse, 1.0), inverse, inverse);
    double const quotient = a * inverse;
    return fma(fma(-b, quotient, a), inverse, quotient);
#elif !SHOWER_ON_DEVICE
    EXPECT(is_ordinary(b) && (a == 0 || (is_ordinary(a) && is_ordinary(a / b))));
#endif
  }
  return a / b;
}

/// Likewise the square root of 0, or of an ordinary positive number.
template<class Real>
HOST_DEVICE Real root(Real x) {
  if constexpr (std::same_as<Real, double>) {
#ifdef __CUDA_ARCH__
    double inverse = __hiloint2double(max(__double2hiint(x), 0x03500000), 0);
    asm("rsqrt.approx.ftz.f64 %0, %0;" : "+d"(inverse));
    double const error = fma(-x, inverse * inverse, 1.0);
    inverse = fma(fma(error, 0.375, 0.5), inverse * error, inverse);
    double const estimate = x * inverse;
    return fma(fma(-estimate, estimate, x), 0.5 * inverse, estimate);
#elif !SHOWER_ON_DEVICE
    EXPECT(x == 0 || (x > 0 && is_ordinary(x)));
#endif
  }
  return sqrt(x);
}

/// The nearest float. A wide number holds it as a double.
template<class Real>
HOST_DEVICE FloatFor<Real> to_float(Real x) {
  if constexpr (Wide<Real>) {
    return Real::to_float(x);
  } else {
    return static_cast<float>(x);
  }
}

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

template<class Real>
struct SinCos {
  Real sin;
  Real cos;
};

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
#ifdef __CUDA_ARCH__
  return __hiloint2double(__double2hiint(x) + n * (1 << 20), __double2loint(x));
#else
  return bit_cast<double>(bit_cast<std::uint64_t>(x) + (static_cast<std::uint64_t>(n) << 52));
#endif
}

/// A coefficient rounded to 21 bits, which fit into a GPU's instruction. The series' last terms
/// need no more.
template<int Numerator, int Denominator>
inline constexpr double brief = std::bit_cast<double>(
    (std::bit_cast<std::uint64_t>(1.0 * Numerator / Denominator) + (1U << 31)) >> 32 << 32);

/// A number as 2^exponent mantissa, with 1/c and ln c for the centre c of the mantissa's cell.
template<class Real>
struct LogCell {
  Real exponent;
  Real mantissa;
  Real inverse;
  Real logarithm;
};

/// The high word of half a cell below 0.75, so that 1 is the centre of a cell.
inline constexpr std::int32_t first_log_cell = 0x3fe7c000;

HOST_DEVICE LogCell<double> log_cell(double x) {
  std::int32_t const offset = high_word(x) - first_log_cell;
  std::int32_t const exponent = offset >> 20;
  auto const [inverse, logarithm] = tables().log[(offset >> 15) & (log_cells - 1)];
  return {static_cast<double>(exponent), scale(x, -exponent), inverse, logarithm};
}

template<Wide Real>
HOST_DEVICE LogCell<Real> log_cell(Real x) {
  auto const offset = x.bits() - (std::uint64_t{first_log_cell} << 32);
  auto const [inverse, logarithm] = Real::look_up_pairs(tables().log, offset >> 47);
  // The top 12 bits, with 2048 added, as the low bits of 2^52.
  Real const exponent = Real::from_bits((offset >> 52) ^ 0x4330000000000800) - (0x1p52 + 2048);
  return {exponent, Real::from_bits(x.bits() - (offset & 0xfff0000000000000)), inverse, logarithm};
}

/// 2^(n/32), for the n that `shifted` holds.
HOST_DEVICE double exp_cell(double shifted) {
  std::int32_t const n = low_word(shifted);
  return scale(tables().exp[n & (exp_cells - 1)], n >> 5);
}

template<Wide Real>
HOST_DEVICE Real exp_cell(Real shifted) {
  Real const within = Real::look_up(tables().exp, shifted.bits());
  return Real::from_bits(within.bits() + (shifted.bits() >> 5 << 52));
}

/// Of n/64 of a turn, for the n that `shifted` holds.
HOST_DEVICE Pair turn_cell(double shifted) {
  return tables().turn[low_word(shifted) & (turn_cells - 1)];
}

template<Wide Real>
HOST_DEVICE auto turn_cell(Real shifted) {
  return Real::look_up_pairs(tables().turn, shifted.bits());
}

/// e^x as power (1 + rest), with |rest| < 0.011.
template<class Real>
struct SplitExp {
  Real power;
  Real rest;
};

template<class Real>
HOST_DEVICE SplitExp<Real> split_exp(Real x) {
  x = max(x, Real(-700));
  Real const shifted = fma(x, Real(exp_cells / ln2), Real(round_shift));
  Real const r = fma(shifted - round_shift, Real(-ln2 / exp_cells), x);
  return {exp_cell(shifted),
          fma(r * r, polynomial(r, 0.5, 1.0 / 6, brief<1, 24>, brief<1, 120>, brief<1, 720>), r)};
}

}  // namespace detail

/// A double, or one for each lane. In a lane, an argument out of range gives a useless result, and
/// does no harm.
template<class Real>
concept OfDoubles = std::same_as<Real, double> || Wide<Real>;

/// The natural logarithm of a positive, normal number.
template<OfDoubles Real>
HOST_DEVICE Real log(Real x) {
  auto const [exponent, mantissa, inverse, logarithm] = detail::log_cell(x);
  Real const r = fma(mantissa, inverse, Real(-1));
  using detail::brief;
  Real const tail = polynomial(r, -0.5, 1.0 / 3, -0.25, brief<1, 5>, brief<-1, 6>, brief<1, 7>);
  return fma(exponent, Real(detail::ln2), logarithm) + fma(r * r, tail, r);
}

/// ln(1 + x), accurate near 0.
template<OfDoubles Real>
HOST_DEVICE Real log1p(Real x) {
  Real const sum = 1 + x;
  return log(sum) + (x - (sum - 1)) / sum;
}

/// e^x for x below 700. Arguments below -700 count as -700.
template<OfDoubles Real>
HOST_DEVICE Real exp(Real x) {
  auto const [power, rest] = detail::split_exp(x);
  return fma(power, rest, power);
}

/// e^x - 1, accurate near 0.
template<OfDoubles Real>
HOST_DEVICE Real expm1(Real x) {
  auto const [power, rest] = detail::split_exp(x);
  return fma(power, rest, power - 1);
}

/// x^y for x > 0.
template<OfDoubles Real>
HOST_DEVICE Real pow(Real x, Real y) {
  return exp(y * log(x));
}

/// Sine and cosine of 2 pi `turns`, for |turns| < 2^40. Exact at multiples of a quarter turn.
template<OfDoubles Real>
HOST_DEVICE SinCos<Real> sincos_turns(Real turns) {
  using detail::brief, detail::round_shift, detail::turn_cells, detail::two_pi;
  Real const shifted = fma(turns, Real(turn_cells), Real(round_shift));
  auto const [sine, cosine] = detail::turn_cell(shifted);
  Real const r = fma(shifted - round_shift, Real(-1.0 / turn_cells), turns) * two_pi;
  Real const r2 = r * r;
  Real const sin_r = fma(r * r2, polynomial(r2, -1.0 / 6, brief<1, 120>, brief<-1, 5040>), r);
  Real const cos_r = polynomial(r2, 1.0, -0.5, 1.0 / 24, brief<-1, 720>);
  return {fma(sine, cos_r, cosine * sin_r), fma(cosine, cos_r, -sine * sin_r)};
}

HOST_DEVICE SinCos<double> sincos(double radians) { return sincos_turns(radians / detail::two_pi); }

}  // namespace shower::math
