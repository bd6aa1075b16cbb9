#pragma once

#include "core/math.hpp"
#include "core/precision.hpp"

/// The functions of `math.hpp` for floats. A GPU uses its own fast instructions, which are good to
/// about 1e-6 and differ between makers. A CPU rounds the double result.
namespace shower::math {

#if SHOWER_ON_DEVICE

/// Near 1, its error is up to 4e-7 and does not shrink with the result.
template<Single Real>
HOST_DEVICE Real log(Real x) {
  return __logf(x);
}

template<Single Real>
HOST_DEVICE Real exp(Real x) {
  return __expf(x);
}

template<Single Real>
HOST_DEVICE Real log1p(Real x) {
  return abs(x) < 0.0625F ? x * polynomial(x, 1, -1.0 / 2, 1.0 / 3, -1.0 / 4, 1.0 / 5) : log(1 + x);
}

template<Single Real>
HOST_DEVICE Real expm1(Real x) {
  return abs(x) < 0.125F ? x * polynomial(x, 1, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120) : exp(x) - 1;
}

template<Single Real>
HOST_DEVICE SinCos<Real> sincos_turns(Real turns) {
  SinCos<Real> result;
  sincospif(2 * turns, &result.sin, &result.cos);
  return result;
}

#else

template<Single Real>
HOST_DEVICE Real log(Real x) {
  return static_cast<Real>(log(static_cast<double>(x)));
}

template<Single Real>
HOST_DEVICE Real exp(Real x) {
  return static_cast<Real>(exp(static_cast<double>(x)));
}

template<Single Real>
HOST_DEVICE Real log1p(Real x) {
  return static_cast<Real>(log1p(static_cast<double>(x)));
}

template<Single Real>
HOST_DEVICE Real expm1(Real x) {
  return static_cast<Real>(expm1(static_cast<double>(x)));
}

template<Single Real>
HOST_DEVICE SinCos<Real> sincos_turns(Real turns) {
  auto const [sine, cosine] = sincos_turns(static_cast<double>(turns));
  return {static_cast<Real>(sine), static_cast<Real>(cosine)};
}

#endif

template<Single Real>
HOST_DEVICE Real pow(Real x, Real y) {
  return exp(y * log(x));
}

/// `sincos_turns` for an azimuth, whose small values need no more accuracy than the others.
template<class Real>
HOST_DEVICE SinCos<Real> sincos_azimuth(Real turns) {
#if SHOWER_ON_DEVICE
  if constexpr (Single<Real>) {
    Real const radians = Real(detail::two_pi) * turns;
    return {__sinf(radians), __cosf(radians)};
  }
#endif
  return sincos_turns(turns);
}

}  // namespace shower::math
