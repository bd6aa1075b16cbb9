#pragma once

#include "catalog/case.hpp"
#include "results/settings.hpp"

namespace bench {

using KnobValues = std::map<std::string, std::vector<double>>;

/// A setting, and the values to try.
struct Knob {
  std::string name;
  std::vector<std::optional<double>> values;  ///< None stands for the default.
};

/// Those that act in a mode, the weightiest first, for an instance with so many cores. Each has its
/// default among its values, unless `given` replaces them.
std::vector<Knob> knobs_of(std::string const& mode, int cores, KnobValues const& given,
                           Settings const& defaults);

/// Throws `InputError` if one of these settings, given to `option`, does nothing in the mode.
void require_knobs(std::string const& mode, KnobValues const& given, std::string_view option);

}  // namespace bench
