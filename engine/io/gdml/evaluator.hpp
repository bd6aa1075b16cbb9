#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/gdml/xml.hpp"

namespace mu {
class Parser;
}

namespace shower::gdml {

/// GDML's arithmetic expressions, in Geant4's units and with the same bits on every machine.
class Evaluator {
 public:
  Evaluator();
  ~Evaluator();

  /// Sets or replaces the value of a name.
  void define(Element source, std::string const& name, double value);

  /// A finite number, or else an `InputError` at `source`.
  double evaluate(Element source, std::string_view expression);

 private:
  std::unique_ptr<mu::Parser> parser_;
};

}  // namespace shower::gdml
