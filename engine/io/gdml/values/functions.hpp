#pragma once

#include <string_view>

namespace shower::gdml {

/// A function that expressions may call. It gives NaN outside its domain.
struct Function {
  std::string_view name;
  int arity;
  double (*call)(double, double);  ///< A function of one argument ignores the second.
};

/// Null for an unknown name.
Function const* find_function(std::string_view name);

/// Whole powers are products, so that 2^3 is exactly 8 and a negative base is allowed.
double power(double base, double exponent);

}  // namespace shower::gdml
