#pragma once

namespace shower {

/// The constants of an element in bremsstrahlung and pair production.
struct Element {
  double z;
  double log_z;
  double inverse_cbrt_z;
  double coulomb;    ///< The Coulomb correction.
  double elastic;    ///< Tsai's radiation logarithm L.
  double inelastic;  ///< And L'.
};

Element make_element(int z);

}  // namespace shower
