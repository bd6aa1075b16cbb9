#include "physics/rayleigh.hpp"

#include "materials/atomic_data.hpp"
#include "physics/quadrature.hpp"

namespace shower {

FormFactorTable make_form_factor_table(int z) {
  auto const density = [z](double t) { return math::square(form_factor(z, math::sqrt(t))); };
  FormFactorTable table{};
  double low = 0;
  double integral = 0;
  for (int i = 1; i <= FormFactorTable::node_count; ++i) {
    double const high = FormFactorTable::Grid::node(FormFactorTable::first_cell + i - 1);
    integral += integrate(density, low, high, 1);
    table.nodes[i] = static_cast<float>(high);
    table.integrals[i] = static_cast<float>(integral);
    low = high;
  }
  return table;
}

}  // namespace shower
