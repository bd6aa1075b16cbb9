#pragma once

#include <array>

#include "core/simd.hpp"
#include "core/wide.hpp"

/// The numbers of several tracks, for the CPU's vector instructions. Each lane of a result has the
/// bits that the same operation gives on single numbers. A value takes several registers, the parts
/// `I`, whose independent instructions fill each other's waits.
namespace shower {
inline namespace SHOWER_VECTOR_SET {

/// A condition for each lane.
template<int... I>
struct MaskOfParts {
  using Mask = MaskOfParts;

  simd::Mask part[sizeof...(I)];

  HOST_DEVICE MaskOfParts(bool same) : part{(void(I), simd::mask_of(same ? ~0U : 0U))...} {}

  /// The inverse of `bits`.
  HOST_DEVICE static Mask from_bits(unsigned bits) {
    return of(simd::mask_of(bits >> (I * simd::width))...);
  }

  HOST_DEVICE static Mask of(decltype(void(I), simd::Mask{})... parts) {
    Mask mask = false;
    ((mask.part[I] = parts), ...);
    return mask;
  }

  /// Lane 0 is the lowest.
  [[nodiscard]] HOST_DEVICE unsigned bits() const {
    return ((simd::bits_of(part[I]) << (I * simd::width)) | ...);
  }

  friend HOST_DEVICE Mask operator!(Mask a) { return of(~a.part[I]...); }
  friend HOST_DEVICE Mask operator&&(Mask a, Mask b) { return of((a.part[I] & b.part[I])...); }
  friend HOST_DEVICE Mask operator||(Mask a, Mask b) { return of((a.part[I] | b.part[I])...); }
  friend HOST_DEVICE bool any(Mask a) { return simd::bits_of((a.part[I] | ...)) != 0; }
  friend HOST_DEVICE bool all(Mask a) {
    return simd::bits_of((a.part[I] & ...)) == (1U << simd::width) - 1;
  }
};

/// An unsigned integer of 64 bits, or an enumerator, for each lane.
template<int... I>
struct WordsOfParts {
  using Words = WordsOfParts;
  using Mask = MaskOfParts<I...>;

  simd::Words part[sizeof...(I)];

  WordsOfParts() = default;
  HOST_DEVICE WordsOfParts(std::uint64_t same)
      : part{(void(I), simd::repeat<simd::Words>(same))...} {}
  template<class Enum, class = std::enable_if_t<std::is_enum_v<Enum>>>
  HOST_DEVICE WordsOfParts(Enum same) : WordsOfParts(static_cast<std::uint64_t>(same)) {}
  HOST_DEVICE explicit WordsOfParts(decltype(void(I), simd::Words{})... parts) : part{parts...} {}

  /// From `of(lane)`.
  template<class Of>
  HOST_DEVICE static Words collect(Of const& of) {
    return Words(simd::collect<simd::Words>(of, I * simd::width)...);
  }

  [[nodiscard]] HOST_DEVICE auto lanes() const {
    std::array<std::uint64_t, sizeof...(I) * simd::width> lanes;
    (std::memcpy(&lanes[I * simd::width], &part[I], sizeof(part[I])), ...);
    simd::keep_in_memory(lanes);
    return lanes;
  }

  friend HOST_DEVICE Words operator+(Words a, Words b) { return Words((a.part[I] + b.part[I])...); }
  friend HOST_DEVICE Words operator-(Words a, Words b) { return Words((a.part[I] - b.part[I])...); }
  friend HOST_DEVICE Words operator&(Words a, Words b) { return Words((a.part[I] & b.part[I])...); }
  friend HOST_DEVICE Words operator|(Words a, Words b) { return Words((a.part[I] | b.part[I])...); }
  friend HOST_DEVICE Words operator^(Words a, Words b) { return Words((a.part[I] ^ b.part[I])...); }
  friend HOST_DEVICE Words operator<<(Words a, int n) { return Words((a.part[I] << n)...); }
  friend HOST_DEVICE Words operator>>(Words a, int n) { return Words((a.part[I] >> n)...); }
  friend HOST_DEVICE Mask operator==(Words a, Words b) {
    return Mask::of(simd::equal(a.part[I], b.part[I])...);
  }

  /// Adds 1 where `mask` holds.
  friend HOST_DEVICE Words counted(Words a, Mask mask) {
    return Words(simd::counted(a.part[I], mask.part[I])...);
  }
  friend HOST_DEVICE Words multiply_low(Words a, Words b) {
    return Words(simd::multiply_low(a.part[I], b.part[I])...);
  }
  friend HOST_DEVICE Words join_halves(Words high, Words low) {
    return Words(simd::join_halves(high.part[I], low.part[I])...);
  }
};

/// A double for each lane.
template<int... I>
struct PackOfParts {
  using Pack = PackOfParts;
  using Words = WordsOfParts<I...>;
  using Mask = MaskOfParts<I...>;
  static constexpr int width = sizeof...(I) * simd::width;

  simd::Doubles part[sizeof...(I)];

  PackOfParts() = default;
  HOST_DEVICE constexpr PackOfParts(double same)
      : part{(void(I), simd::repeat<simd::Doubles>(same))...} {}
  HOST_DEVICE explicit PackOfParts(decltype(void(I), simd::Doubles{})... parts) : part{parts...} {}

  /// From `of(lane)`.
  template<class Of>
  HOST_DEVICE static Pack collect(Of const& of) {
    return Pack(simd::collect<simd::Doubles>(of, I * simd::width)...);
  }

  struct Pair;

  /// The double at `at(lane)`, and the next.
  template<class At>
  HOST_DEVICE static Pair load_pairs(At const& at) {
    simd::Pair const pairs[] = {simd::load_pairs(at, I * simd::width)...};
    return {Pack(pairs[I].first...), Pack(pairs[I].second...)};
  }

  /// The entry at `index % Size` of a small constant table.
  template<int Size>
  HOST_DEVICE static Pack look_up(double const (&table)[Size], Words index) {
    auto const entry = [&](std::size_t row) { return table[row]; };
    return Pack(simd::look_up<Size>(entry, index.part[I])...);
  }

  template<int Size, class Row>
  HOST_DEVICE static Pair look_up_pairs(Row const (&table)[Size], Words index) {
    simd::Pair const pairs[] = {simd::look_up_pairs(table, index.part[I])...};
    return {Pack(pairs[I].first...), Pack(pairs[I].second...)};
  }

  template<class At>
  HOST_DEVICE static void store_pairs(At const& at, Pack first, Pack second) {
    (simd::store_pairs(at, I * simd::width, first.part[I], second.part[I]), ...);
  }

  [[nodiscard]] HOST_DEVICE std::array<double, width> lanes() const {
    std::array<double, width> lanes;
    (std::memcpy(&lanes[I * simd::width], &part[I], sizeof(part[I])), ...);
    return lanes;
  }

  HOST_DEVICE static Pack from_bits(Words bits) { return Pack(simd::Doubles(bits.part[I])...); }
  [[nodiscard]] HOST_DEVICE Words bits() const { return Words(simd::Words(part[I])...); }

  friend HOST_DEVICE Pack operator-(Pack a) { return Pack(-a.part[I]...); }
  friend HOST_DEVICE Pack operator+(Pack a, Pack b) { return Pack((a.part[I] + b.part[I])...); }
  friend HOST_DEVICE Pack operator-(Pack a, Pack b) { return Pack((a.part[I] - b.part[I])...); }
  friend HOST_DEVICE Pack operator*(Pack a, Pack b) { return Pack((a.part[I] * b.part[I])...); }
  friend HOST_DEVICE Pack operator/(Pack a, Pack b) { return Pack((a.part[I] / b.part[I])...); }
  HOST_DEVICE Pack& operator+=(Pack b) { return *this = *this + b; }
  HOST_DEVICE Pack& operator-=(Pack b) { return *this = *this - b; }
  HOST_DEVICE Pack& operator*=(Pack b) { return *this = *this * b; }

  friend HOST_DEVICE Mask operator<(Pack a, Pack b) {
    return Mask::of(simd::less(a.part[I], b.part[I])...);
  }
  friend HOST_DEVICE Mask operator<=(Pack a, Pack b) {
    return Mask::of(simd::at_most(a.part[I], b.part[I])...);
  }
  friend HOST_DEVICE Mask operator==(Pack a, Pack b) {
    return Mask::of(simd::equal(a.part[I], b.part[I])...);
  }
  friend HOST_DEVICE Mask operator!=(Pack a, Pack b) { return !(a == b); }
  friend HOST_DEVICE Mask operator>(Pack a, Pack b) { return b < a; }
  friend HOST_DEVICE Mask operator>=(Pack a, Pack b) { return b <= a; }

  // What `math.hpp` calls.
  HOST_DEVICE static Pack fma(Pack a, Pack b, Pack c) {
    return Pack(simd::fma(a.part[I], b.part[I], c.part[I])...);
  }
  HOST_DEVICE static Pack min(Pack a, Pack b) { return Pack(simd::min(a.part[I], b.part[I])...); }
  HOST_DEVICE static Pack max(Pack a, Pack b) { return Pack(simd::max(a.part[I], b.part[I])...); }
  HOST_DEVICE static Pack sqrt(Pack a) { return Pack(simd::sqrt(a.part[I])...); }
  HOST_DEVICE static Pack to_float(Pack a) { return Pack(simd::round_to_float(a.part[I])...); }
  HOST_DEVICE static Pack select(Mask mask, Pack a, Pack b) {
    return Pack(simd::select(mask.part[I], a.part[I], b.part[I])...);
  }
};

template<int... I>
struct PackOfParts<I...>::Pair {
  Pack first;
  Pack second;
};

/// With AVX-512, two parts are faster than one or four.
using Pack = PackOfParts<0, 1>;

}  // namespace SHOWER_VECTOR_SET

template<>
struct Companions<Pack> {
  using Mask = Pack::Mask;
  using Count = Pack;
  using Double = Pack;
  using Float = Pack;
  template<class Integer>
  using Whole = Pack::Words;
};

HOST_DEVICE Pack select(Pack::Mask mask, Pack if_true, Pack if_false) {
  return Pack::select(mask, if_true, if_false);
}

HOST_DEVICE Pack::Words select(Pack::Mask mask, Pack::Words if_true, Pack::Words if_false) {
  return select(mask, Pack::from_bits(if_true), Pack::from_bits(if_false)).bits();
}

template<class T>
using PerLane = std::array<T, Pack::width>;

}  // namespace shower
