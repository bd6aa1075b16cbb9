#include "core/vec3.hpp"

#include <gtest/gtest.h>

namespace shower {
namespace {

constexpr Vec3d a{1, 2, 3};
constexpr Vec3d b{-4, 5, 7};
constexpr Matrix3<double> m{{1, 2, 3}, {4, 5, 6}, {7, 8, 10}};

TEST(Vec3, Arithmetic) {
  EXPECT_EQ(a + b, (Vec3d{-3, 7, 10}));
  EXPECT_EQ(a - b, (Vec3d{5, -3, -4}));
  EXPECT_EQ(along(a, 2.0, b), (Vec3d{-7, 12, 17}));
  EXPECT_EQ(dot(a, b), 27);
  EXPECT_EQ(cross(a, b), (Vec3d{-1, -19, 13}));
  EXPECT_EQ(abs(-b), (Vec3d{4, 5, 7}));
  EXPECT_EQ(max_component(-b), 4);
  EXPECT_EQ((Vec3d{b[0], b[1], b[2]}), b);
}

TEST(Vec3, Lengths) {
  Vec3d const seven{2, -3, 6};
  EXPECT_EQ(norm(seven), 7);
  EXPECT_LT(norm(7.0 * unit(seven) - seven), 2e-15);
  EXPECT_NEAR(norm(renormalized((1 + 1e-9) * unit(seven))), 1, 3e-16);
}

TEST(Matrix3, Products) {
  EXPECT_EQ(Matrix3<double>{} * a, a);
  EXPECT_EQ(m * a, (Vec3d{14, 32, 53}));
  EXPECT_EQ(m.transposed_times(a), (Vec3d{30, 36, 45}));
  EXPECT_EQ(m.transposed() * a, m.transposed_times(a));
  EXPECT_EQ((m * m.transposed()) * a, m * m.transposed_times(a));
  EXPECT_EQ(m.determinant(), -3);
}

}  // namespace
}  // namespace shower
