#pragma once

namespace shower {

/// The constants of an element in bremsstrahlung and pair production.
template<class Real>
struct BasicElement {
  Real z;
  Real log_z;
  Real inverse_cbrt_z;
  Real coulomb;    ///< The Coulomb correction.
  Real elastic;    ///< Tsai's radiation logarithm L.
  Real inelastic;  ///< And L'.
};
using Element = BasicElement<double>;

Element make_element(int z);

}  // namespace shower
