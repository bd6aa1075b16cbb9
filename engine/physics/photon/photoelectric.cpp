#include "physics/photon/photoelectric.hpp"

#include "materials/atomic_data.hpp"

namespace shower {

double photoelectric_cross_section(int z, double energy) {
  double sum = 0;
  for (Subshell const& shell : photoelectric_subshells(z)) sum += shell.cross_section(energy);
  return sum;
}

}  // namespace shower
