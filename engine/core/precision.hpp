#pragma once

#include <array>
#include <concepts>
#include <string_view>
#include <type_traits>

/// Transport is written once, over the type `Real` of its numbers. A `BasicName<Real>` has the
/// plain name in double precision, and a function's `Real` is double unless it is given.
namespace shower {

enum class Precision { double_precision, single_precision };

/// Names in inputs and results, in the order of `Precision`.
inline constexpr std::array<std::string_view, 2> precision_names = {"double", "single"};

template<class Real>
concept Single = std::same_as<Real, float>;

/// A parameter that converts its argument to `Real`, and does not choose it.
template<class Real>
using Same = std::type_identity_t<Real>;

}  // namespace shower
