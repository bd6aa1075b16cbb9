#pragma once

#include <string>
#include <string_view>

#include "io/gdml/name_map.hpp"
#include "io/gdml/text/xml.hpp"

namespace shower::gdml {

/// The value of an arithmetic expression, in Geant4's units and with the same bits on every
/// machine. It is finite, or else an `InputError` is thrown at `source`. A name that is not among
/// `numbers` may be a unit or a mathematical constant. As in Geant4, no text is 0.
double evaluate(Element source, std::string_view expression, NameMap<double> const& numbers);

/// A name with each index in brackets evaluated and spelt as by Geant4, which counts from 0:
/// `cell[1,i]` is `cell_0_2` where i is 3.
std::string expand_indices(Element source, std::string_view name, NameMap<double> const& numbers);

/// `value` as an int, if it is one but for rounding.
int whole_number(Element source, std::string_view what, double value);

/// Whether an expression can refer to this name.
bool is_identifier(std::string_view name);

}  // namespace shower::gdml
