#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "core/macros.hpp"

/// One vector register of the CPU, and what the compilers' vector extensions lack for it. Only this
/// file knows the instruction set. Each set has its own namespace, so a program may hold several.
/// A function `at(lane)` gives an address.
#if defined(__AVX512DQ__)
#define SHOWER_VECTOR_BITS 512
#define SHOWER_VECTOR_SET avx512
#elif defined(__AVX2__) && defined(__FMA__)
#define SHOWER_VECTOR_BITS 256
#define SHOWER_VECTOR_SET avx2
#else
#define SHOWER_VECTOR_BITS 128
#define SHOWER_VECTOR_SET portable
#endif

namespace shower::simd {
inline namespace SHOWER_VECTOR_SET {

inline constexpr int width = SHOWER_VECTOR_BITS / 64;

using Doubles = double __attribute__((vector_size(8 * width)));
using Words = std::uint64_t __attribute__((vector_size(8 * width)));

struct Pair {
  Doubles first;
  Doubles second;
};

#if SHOWER_VECTOR_BITS == 512

/// A bit for each lane.
using Mask = __mmask8;

HOST_DEVICE Mask mask_of(unsigned bits) { return static_cast<Mask>(bits); }
HOST_DEVICE unsigned bits_of(Mask mask) { return mask; }
HOST_DEVICE Mask less(Doubles a, Doubles b) { return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ); }
HOST_DEVICE Mask at_most(Doubles a, Doubles b) { return _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ); }
HOST_DEVICE Mask equal(Doubles a, Doubles b) { return _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ); }
HOST_DEVICE Mask equal(Words a, Words b) { return _mm512_cmpeq_epi64_mask(__m512i(a), __m512i(b)); }

HOST_DEVICE Words counted(Words a, Mask mask) {
  return Words(_mm512_mask_blend_epi64(mask, __m512i(a), __m512i(a + 1)));
}

#else

/// Each lane is all ones or all zeros.
using Mask = Words;

HOST_DEVICE Mask mask_of(unsigned bits) {
  Words lanes{};
  for (int lane = 0; lane < width; ++lane) lanes[lane] = 1U << lane;
  return Mask((lanes & ~std::uint64_t{bits}) == 0);
}

HOST_DEVICE Mask less(Doubles a, Doubles b) { return Mask(a < b); }
HOST_DEVICE Mask at_most(Doubles a, Doubles b) { return Mask(a <= b); }
HOST_DEVICE Mask equal(Doubles a, Doubles b) { return Mask(a == b); }
HOST_DEVICE Mask equal(Words a, Words b) { return Mask(a == b); }
HOST_DEVICE Words counted(Words a, Mask mask) { return a - mask; }

#endif

#if SHOWER_VECTOR_BITS == 512

inline constexpr char const* name = "AVX-512";
/// Without a mask, GCC 12 warns that its own functions read an unset value.
inline constexpr Mask every = 0xff;

template<class Vector, class T>
HOST_DEVICE constexpr Vector repeat(T x) {
  return Vector{x, x, x, x, x, x, x, x};
}

template<class Vector, class Of>
HOST_DEVICE Vector collect(Of const& of, int lane) {
  return Vector{of(lane),     of(lane + 1), of(lane + 2), of(lane + 3),
                of(lane + 4), of(lane + 5), of(lane + 6), of(lane + 7)};
}

HOST_DEVICE Doubles fma(Doubles a, Doubles b, Doubles c) { return _mm512_fmadd_pd(a, b, c); }
HOST_DEVICE Doubles sqrt(Doubles x) { return _mm512_maskz_sqrt_pd(every, x); }
HOST_DEVICE Doubles min(Doubles a, Doubles b) { return _mm512_maskz_min_pd(every, a, b); }
HOST_DEVICE Doubles max(Doubles a, Doubles b) { return _mm512_maskz_max_pd(every, a, b); }

HOST_DEVICE Doubles round_to_float(Doubles x) {
  return _mm512_maskz_cvtps_pd(every, _mm512_maskz_cvtpd_ps(every, x));
}

HOST_DEVICE Doubles select(Mask mask, Doubles a, Doubles b) {
  return _mm512_mask_blend_pd(mask, b, a);
}

HOST_DEVICE Words multiply_low(Words a, Words b) {
  return Words(_mm512_maskz_mul_epu32(every, __m512i(a), __m512i(b)));
}

HOST_DEVICE Words join_halves(Words high, Words low) {
  return Words(_mm512_mask_blend_epi32(0xaaaa, __m512i(low), __m512i(high)));
}

template<class At>
HOST_DEVICE Pair load_pairs(At const& at, int lane) {
  auto const alternate = [&](int first) {
    __m512d const low = _mm512_castpd256_pd512(_mm256_loadu2_m128d(at(first + 2), at(first)));
    return _mm512_maskz_insertf64x4(every, low, _mm256_loadu2_m128d(at(first + 6), at(first + 4)),
                                    1);
  };
  Doubles const even = alternate(lane);
  Doubles const odd = alternate(lane + 1);
  return {_mm512_maskz_unpacklo_pd(every, even, odd), _mm512_maskz_unpackhi_pd(every, even, odd)};
}

template<class At>
HOST_DEVICE void store_pairs(At const& at, int lane, Doubles first, Doubles second) {
  auto const alternate = [&](int from, Doubles pairs) {
    _mm256_storeu2_m128d(at(from + 2), at(from), _mm512_maskz_extractf64x4_pd(every, pairs, 0));
    _mm256_storeu2_m128d(at(from + 6), at(from + 4), _mm512_maskz_extractf64x4_pd(every, pairs, 1));
  };
  alternate(lane, _mm512_maskz_unpacklo_pd(every, first, second));
  alternate(lane + 1, _mm512_maskz_unpackhi_pd(every, first, second));
}

#elif SHOWER_VECTOR_BITS == 256

inline constexpr char const* name = "AVX2";

template<class Vector, class T>
HOST_DEVICE constexpr Vector repeat(T x) {
  return Vector{x, x, x, x};
}

template<class Vector, class Of>
HOST_DEVICE Vector collect(Of const& of, int lane) {
  return Vector{of(lane), of(lane + 1), of(lane + 2), of(lane + 3)};
}

HOST_DEVICE Doubles fma(Doubles a, Doubles b, Doubles c) { return _mm256_fmadd_pd(a, b, c); }
HOST_DEVICE Doubles sqrt(Doubles x) { return _mm256_sqrt_pd(x); }
HOST_DEVICE Doubles min(Doubles a, Doubles b) { return _mm256_min_pd(a, b); }
HOST_DEVICE Doubles max(Doubles a, Doubles b) { return _mm256_max_pd(a, b); }
HOST_DEVICE Doubles round_to_float(Doubles x) { return _mm256_cvtps_pd(_mm256_cvtpd_ps(x)); }

HOST_DEVICE Doubles select(Mask mask, Doubles a, Doubles b) {
  return _mm256_blendv_pd(b, a, Doubles(mask));
}

HOST_DEVICE unsigned bits_of(Mask mask) { return _mm256_movemask_pd(Doubles(mask)); }

/// The whole product of the low halves.
HOST_DEVICE Words multiply_low(Words a, Words b) {
  return Words(_mm256_mul_epu32(__m256i(a), __m256i(b)));
}

HOST_DEVICE Words join_halves(Words high, Words low) {
  return Words(_mm256_blend_epi32(__m256i(low), __m256i(high), 0xaa));
}

/// Two adjacent doubles for each lane. This is faster than the gather instructions.
template<class At>
HOST_DEVICE Pair load_pairs(At const& at, int lane) {
  Doubles const even = _mm256_loadu2_m128d(at(lane + 2), at(lane));
  Doubles const odd = _mm256_loadu2_m128d(at(lane + 3), at(lane + 1));
  return {_mm256_unpacklo_pd(even, odd), _mm256_unpackhi_pd(even, odd)};
}

template<class At>
HOST_DEVICE void store_pairs(At const& at, int lane, Doubles first, Doubles second) {
  _mm256_storeu2_m128d(at(lane + 2), at(lane), _mm256_unpacklo_pd(first, second));
  _mm256_storeu2_m128d(at(lane + 3), at(lane + 1), _mm256_unpackhi_pd(first, second));
}

#else

/// SSE2 or NEON, as the compiler finds.
inline constexpr char const* name = "128-bit";

template<class Vector, class T>
HOST_DEVICE constexpr Vector repeat(T x) {
  return Vector{x, x};
}

template<class Vector, class Of>
HOST_DEVICE Vector collect(Of const& of, int lane) {
  return Vector{of(lane), of(lane + 1)};
}

HOST_DEVICE Doubles fma(Doubles a, Doubles b, Doubles c) {
  return Doubles{std::fma(a[0], b[0], c[0]), std::fma(a[1], b[1], c[1])};
}

HOST_DEVICE Doubles select(Mask mask, Doubles a, Doubles b) {
  return Doubles((mask & Words(a)) | (~mask & Words(b)));
}

HOST_DEVICE Doubles sqrt(Doubles x) { return Doubles{std::sqrt(x[0]), std::sqrt(x[1])}; }
HOST_DEVICE Doubles min(Doubles a, Doubles b) { return select(Words(a < b), a, b); }
HOST_DEVICE Doubles max(Doubles a, Doubles b) { return select(Words(a > b), a, b); }

HOST_DEVICE Doubles round_to_float(Doubles x) {
  using Floats = float __attribute__((vector_size(4 * width)));
  return __builtin_convertvector(__builtin_convertvector(x, Floats), Doubles);
}

HOST_DEVICE unsigned bits_of(Mask mask) { return (mask[0] & 1) | (mask[1] & 2); }
HOST_DEVICE Words multiply_low(Words a, Words b) { return (a & 0xffffffff) * (b & 0xffffffff); }
HOST_DEVICE Words join_halves(Words high, Words low) { return high ^ ((high ^ low) & 0xffffffff); }

template<class At>
HOST_DEVICE Pair load_pairs(At const& at, int lane) {
  Doubles even;
  Doubles odd;
  std::memcpy(&even, at(lane), sizeof(even));
  std::memcpy(&odd, at(lane + 1), sizeof(odd));
  return {Doubles{even[0], odd[0]}, Doubles{even[1], odd[1]}};
}

template<class At>
HOST_DEVICE void store_pairs(At const& at, int lane, Doubles first, Doubles second) {
  for (int i = 0; i < width; ++i) {
    Doubles const pair{first[i], second[i]};
    std::memcpy(at(lane + i), &pair, sizeof(pair));
  }
}

#endif

/// Reloading lanes is cheaper than the extractions that the compiler would choose.
template<class Lanes>
HOST_DEVICE void keep_in_memory(Lanes& lanes) {
  asm("" : "+m"(lanes));
}

HOST_DEVICE std::array<std::uint64_t, width> lanes_of(Words words) {
  std::array<std::uint64_t, width> lanes;
  std::memcpy(&lanes, &words, sizeof(words));
  keep_in_memory(lanes);
  return lanes;
}

/// `entry(index % Size)` of a small constant table.
template<int Size, int First = 0, class Entry>
HOST_DEVICE Doubles look_up(Entry const& entry, Words index) {
#if SHOWER_VECTOR_BITS == 512
  // One instruction picks from two registers.
  if constexpr (Size == 2 * width) {
    return _mm512_permutex2var_pd(collect<Doubles>(entry, First), __m512i(index),
                                  collect<Doubles>(entry, First + width));
  } else {
    return select(_mm512_test_epi64_mask(__m512i(index), _mm512_set1_epi64(Size / 2)),
                  look_up<Size / 2, First + Size / 2>(entry, index),
                  look_up<Size / 2, First>(entry, index));
  }
#else
  auto const cells = lanes_of(index & (Size - 1));
  return collect<Doubles>([&](int lane) { return entry(cells[lane]); }, 0);
#endif
}

/// The same for a table whose rows are a `first` and a `second`.
template<int Size, class Row>
HOST_DEVICE Pair look_up_pairs(Row const (&table)[Size], Words index) {
#if SHOWER_VECTOR_BITS == 512
  return {look_up<Size>([&](int row) { return table[row].first; }, index),
          look_up<Size>([&](int row) { return table[row].second; }, index)};
#else
  auto const cells = lanes_of(index & (Size - 1));
  return load_pairs([&](int lane) { return &table[cells[lane]].first; }, 0);
#endif
}

}  // namespace SHOWER_VECTOR_SET
}  // namespace shower::simd
