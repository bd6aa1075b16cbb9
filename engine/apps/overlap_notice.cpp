#include "apps/overlap_notice.hpp"

#include <fmt/format.h>

#include "io/result/check_report.hpp"

namespace shower {

void note_overlaps(model::Detector& detector) {
  constexpr std::size_t most_lines = 10;
  detector.overlaps = std::make_shared<Overlaps const>(survey_overlaps(detector));
  std::vector<Overlap> const& found = detector.overlaps->found;
  if (found.empty()) return;
  for (std::size_t i = 0; i < std::min(found.size(), most_lines); ++i) {
    fmt::print(stderr, "warning: {}\n", overlap_line(found[i], detector));
  }
  fmt::print(
      stderr,
      "warning: where volumes overlap, a deposit has no one answer, and Geant4's may differ; "
      "move them apart, or place one in the other. `shower-sim check` lists {}\n",
      found.size() > most_lines
          ? fmt::format("these and at least {} more", found.size() - most_lines)
          : "the overlaps");
}

}  // namespace shower
