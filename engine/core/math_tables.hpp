#pragma once

#include "core/macros.hpp"

/// The small tables behind `core/math.hpp`, summed from series by the compiler. Each fits in a few
/// cache lines, so that the lanes of a warp read it together.
namespace shower::math::detail {

struct alignas(16) Pair {
  double first;
  double second;
};

inline constexpr int log_cells = 32;
inline constexpr int exp_cells = 32;
inline constexpr int turn_cells = 64;
inline constexpr double ln2 = 0.693147180559945309417;
inline constexpr double two_pi = 6.28318530717958647693;

struct alignas(128) Tables {
  Pair log[log_cells];    ///< 1/c and ln c, for centres c from 0.75 to 1.5.
  Pair turn[turn_cells];  ///< Sine and cosine of j/64 of a turn.
  double exp[exp_cells];  ///< 2^(j/32).
};

/// 1 + x/first (1 + x/(first + 1) (...)) with `stride` factors in each denominator.
constexpr double factorial_series(double x, int first, int stride) {
  double sum = 1;
  for (int n = first + 30 * stride; n >= first; n -= stride) {
    sum = 1 + sum * x / (stride == 1 ? n : n * (n + 1));
  }
  return sum;
}

constexpr double log_series(double x) {
  double const s = (x - 1) / (x + 1);
  double sum = 0;
  for (int n = 41; n >= 1; n -= 2) sum = sum * s * s + 1.0 / n;
  return 2 * s * sum;
}

constexpr Tables make_tables() {
  Tables tables{};
  for (int j = 0; j < log_cells; ++j) {
    double const inverse = 1 / (j < 16 ? 0.75 + j / 64.0 : 0.5 + j / 32.0);
    tables.log[j] = {inverse, -log_series(inverse)};
  }
  for (int j = 0; j < exp_cells; ++j) tables.exp[j] = factorial_series(j * ln2 / exp_cells, 1, 1);
  constexpr int quarter = turn_cells / 4;
  for (int j = 0; j < quarter; ++j) {
    double const x = j * two_pi / turn_cells;
    double const sine = x * factorial_series(-x * x, 2, 2);
    double const cosine = factorial_series(-x * x, 1, 2);
    tables.turn[j] = {sine, cosine};
    tables.turn[j + quarter] = {cosine, -sine};
    tables.turn[j + 2 * quarter] = {-sine, -cosine};
    tables.turn[j + 3 * quarter] = {-cosine, sine};
  }
  return tables;
}

inline constexpr Tables host_tables = make_tables();
#if defined(__CUDACC__) || defined(__HIPCC__)
static __device__ constexpr Tables device_tables = make_tables();

/// A block's own copy takes half the instructions to read.
__device__ inline Tables& block_tables() {
  __shared__ Tables copy;
  return copy;
}

/// All the threads of a kernel that uses the tables call this first.
__device__ inline void load_tables() {
  auto const* const from = reinterpret_cast<Pair const*>(&device_tables);
  for (unsigned i = threadIdx.x; i < sizeof(Tables) / sizeof(Pair); i += blockDim.x) {
    reinterpret_cast<Pair*>(&block_tables())[i] = from[i];
  }
  __syncthreads();
}
#endif

HOST_DEVICE Tables const& tables() {
#if SHOWER_ON_DEVICE
  return block_tables();
#else
  return host_tables;
#endif
}

}  // namespace shower::math::detail
