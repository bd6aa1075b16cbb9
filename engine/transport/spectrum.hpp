#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace shower {

struct Spectrum {
  struct Row {
    double energy;
    double weight;
  };
  std::vector<Row> rows;  ///< By ascending energy.
  /// Whether the weights are a density that is linear between the rows. If not, each is a line.
  bool interpolated = false;
  std::filesystem::path file{};
  std::string unit{};  ///< Of the file's energies.
};

}  // namespace shower
