#pragma once

#include "core/single_math.hpp"

namespace shower {

template<class Real>
struct Vec3 {
  Real x;
  Real y;
  Real z;

  HOST_DEVICE Real operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

  friend HOST_DEVICE Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend HOST_DEVICE Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend HOST_DEVICE Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
  friend HOST_DEVICE Vec3 operator*(Real s, Vec3 a) { return {s * a.x, s * a.y, s * a.z}; }
  friend HOST_DEVICE bool operator==(Vec3 a, Vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
};

using Vec3d = Vec3<double>;

template<class To, class From>
HOST_DEVICE Vec3<To> vec3_cast(Vec3<From> a) {
  return {static_cast<To>(a.x), static_cast<To>(a.y), static_cast<To>(a.z)};
}

template<Wide Real>
HOST_DEVICE Vec3<Real> select(MaskFor<Real> mask, Vec3<Real> a, Vec3<Real> b) {
  return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
}

/// origin + s direction.
template<class Real>
HOST_DEVICE Vec3<Real> along(Vec3<Real> origin, Real s, Vec3<Real> direction) {
  return {math::fma(s, direction.x, origin.x), math::fma(s, direction.y, origin.y),
          math::fma(s, direction.z, origin.z)};
}

template<class Real>
HOST_DEVICE Real dot(Vec3<Real> a, Vec3<Real> b) {
  return math::fma(a.x, b.x, math::fma(a.y, b.y, a.z * b.z));
}

template<class Real>
HOST_DEVICE Vec3<Real> cross(Vec3<Real> a, Vec3<Real> b) {
  return {math::fma(a.y, b.z, -a.z * b.y), math::fma(a.z, b.x, -a.x * b.z),
          math::fma(a.x, b.y, -a.y * b.x)};
}

template<class Real>
HOST_DEVICE Real norm(Vec3<Real> a) {
  return math::sqrt(dot(a, a));
}

template<class Real>
HOST_DEVICE Vec3<Real> unit(Vec3<Real> a) {
  return (1 / norm(a)) * a;
}

/// `unit` for a vector whose length is already near 1: one Newton step, with no root or division.
template<class Real>
HOST_DEVICE Vec3<Real> renormalized(Vec3<Real> a) {
  return math::fma(Real(-0.5), dot(a, a), Real(1.5)) * a;
}

template<class Real>
HOST_DEVICE Real max_component(Vec3<Real> a) {
  return math::max(math::max(a.x, a.y), a.z);
}

template<class Real>
HOST_DEVICE Vec3<Real> abs(Vec3<Real> a) {
  return {math::abs(a.x), math::abs(a.y), math::abs(a.z)};
}

/// A matrix, by rows.
template<class Real>
struct Matrix3 {
  Vec3<Real> x{1, 0, 0};
  Vec3<Real> y{0, 1, 0};
  Vec3<Real> z{0, 0, 1};

  friend HOST_DEVICE Vec3<Real> operator*(Matrix3 const& m, Vec3<Real> v) {
    return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
  }
  friend HOST_DEVICE Matrix3 operator*(Matrix3 const& a, Matrix3 const& b) {
    return {b.transposed_times(a.x), b.transposed_times(a.y), b.transposed_times(a.z)};
  }
  friend HOST_DEVICE bool operator==(Matrix3 const& a, Matrix3 const& b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }

  [[nodiscard]] HOST_DEVICE Vec3<Real> transposed_times(Vec3<Real> v) const {
    return along(along(v.z * z, v.y, y), v.x, x);
  }
  [[nodiscard]] HOST_DEVICE Matrix3 transposed() const {
    return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}};
  }
  [[nodiscard]] HOST_DEVICE Real determinant() const { return dot(x, cross(y, z)); }
};

}  // namespace shower
