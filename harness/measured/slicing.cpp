// A depth dose must not depend on how its slab is cut, or on the mesh.

#include "measured/catalogue.hpp"
#include "measured/target.hpp"
#include "support/error.hpp"

namespace bench::measured {
namespace {

Outcome slicing_outcome(Sampler const& sampler, Target const& target) {
  constexpr int bins = 20;
  constexpr double limit = 1.5;
  double const width = target.depth_at(HUGE_VAL) / bins;
  Outcome outcome;
  for (Slicing const slicing :
       {Slicing{5 * bins, false}, {bins, false}, {5 * bins, true}, {bins, true}}) {
    DepthDose const dose = depth_dose(sampler, target, slicing, target.thickness() / 100, 400'000);
    Curve& curve = outcome.curves.emplace_back(Curve{slicing.name()});
    for (int bin = 0; bin < bins; ++bin)
      curve.points.push_back(dose.average((bin + 0.5) * width, width));
    Curve const& finest = outcome.curves.front();
    if (&curve == &finest) continue;
    outcome.figures.push_back(largest_difference(curve.name + " less " + finest.name, curve, finest,
                                                 peak_of(finest), limit));
  }
  return outcome;
}

Check slicing_check(std::string const& name, Target const& target) {
  return {.name = "slicing-" + name,
          .description = fmt::format("Electrons of {} MeV in one slab of {}, cut and meshed in "
                                     "several ways",
                                     target.energy, name),
          .x_label = "Depth (g/cm²)",
          .y_label = "Dose (MeV cm²/g per electron)",
          .perform = [=](Sampler const& sampler) { return slicing_outcome(sampler, target); }};
}

}  // namespace

std::vector<Check> slicing_checks() {
  Matter const water{{{"G4_WATER", 1}}, 1};
  Matter const tungsten{{{"G4_W", 1}}, 19.3};
  return {slicing_check("water", {"e-", 10, 0, {{water, 5.5}}}),
          slicing_check("tungsten", {"e-", 0.5, 0, {{tungsten, 0.01}}})};
}

}  // namespace bench::measured
