#pragma once

#include "core/macros.hpp"
#include "core/precision.hpp"

/// Lets one formula serve a single track and a `Pack` of them, whose lanes may disagree on a
/// condition. Code asks whether `any` or `all` lanes take a branch, and then `select`s. For a
/// single number these fold into the plain branch.
namespace shower {

/// A `Real` that holds a double for each of several tracks.
template<class Real>
concept Wide = Real::width >
1;

/// The types that go with a `Real`. A wide one has its own.
template<class Real>
struct Companions {
  using Mask = bool;
  using Count = int;
  using Double = double;
  using Float = float;
  template<class Integer>
  using Whole = Integer;
};

template<class Real>
using MaskFor = typename Companions<Real>::Mask;
template<class Real>
using CountFor = typename Companions<Real>::Count;
template<class Real>
using DoubleFor = typename Companions<Real>::Double;
template<class Real>
using FloatFor = typename Companions<Real>::Float;
/// For an unsigned integer or an enumeration.
template<class Real, class Integer>
using WholeFor = typename Companions<Real>::template Whole<Integer>;

HOST_DEVICE bool any(bool condition) { return condition; }
HOST_DEVICE bool all(bool condition) { return condition; }

/// `any`, for a condition that holds somewhere in nearly every warp. A GPU takes that branch
/// unasked, as a pack's lanes would, and can then overlap its waits with those of the code around
/// it.
template<class Mask>
HOST_DEVICE bool usually(Mask condition) {
  return SHOWER_ON_DEVICE || any(condition);
}

template<class T>
HOST_DEVICE T select(bool condition, T if_true, Same<T> if_false) {
  return condition ? if_true : if_false;
}

/// The result of a function that returns early: each lane keeps the first that it is given.
template<class Real, class T>
class FirstResult {
 public:
  /// Gives `value` where `condition` holds. Returns true once every lane has its result.
  HOST_DEVICE bool settle(MaskFor<Real> condition, T const& value) {
    value_ = otherwise(value);
    settled_ = settled_ || condition;
    return all(settled_);
  }

  /// The same where other lanes `usually` go on.
  HOST_DEVICE bool settle_some(MaskFor<Real> condition, T const& value) {
    settle(condition, value);
    return !usually(!settled_);
  }

  [[nodiscard]] HOST_DEVICE T value() const { return value_; }

  /// The result, with `value` for the lanes that have none.
  [[nodiscard]] HOST_DEVICE T otherwise(T const& value) const {
    return select(settled_, value_, value);
  }

 private:
  T value_{};
  MaskFor<Real> settled_ = false;
};

}  // namespace shower
