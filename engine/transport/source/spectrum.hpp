#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace shower {

/// What an input says of a spectrum's file. An empty text leaves the matter to the file.
struct SpectrumKeys {
  std::string format{};
  std::string unit{};
  std::string energies{};
  std::string weights{};
  std::optional<bool> interpolate{};
  std::optional<std::size_t> column{};  ///< Of the weights, from 1.
};

struct Spectrum {
  struct Row {
    double energy;
    double weight;
    double width = 0;  ///< If not 0, the weight is spread evenly over so much above `energy`.
  };
  std::vector<Row> rows;  ///< By ascending energy.
  /// Whether the weights are a density that is linear between the rows, which then have no width.
  /// If not, each is the share of a line or a bin.
  bool interpolated = false;
  std::filesystem::path file{};
  SpectrumKeys keys{};  ///< With which the file gives these rows again.
};

}  // namespace shower
