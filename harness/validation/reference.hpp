#pragma once

#include <optional>
#include <string>

#include "catalog/problem.hpp"
#include "validation/scores.hpp"

namespace bench {

/// Geant4's answer to one problem.
struct Reference {
  std::string input_sha256;  ///< Of the problem's input and files, as they were.
  std::string geant4;        ///< Its version.
  Scores scores;
};

/// None if there is no such file. Throws `InputError` if it was made for another input or geometry.
std::optional<Reference> load_reference(Path const& file, GeometryLookup const& input);

void store_reference(Path const& file, Reference const& reference);

}  // namespace bench
