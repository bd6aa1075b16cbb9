#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace shower {

/// The grams in a cell: by tally (see `Detector::tally_count`), or else all under tally 0.
class MassParts {
 public:
  struct Part {
    std::uint32_t tally;
    double grams;
  };

  explicit MassParts(bool by_tally) : by_tally_(by_tally) {}

  void add(std::size_t tally, double grams) {
    auto const key = static_cast<std::uint32_t>(by_tally_ ? tally : 0);
    auto const part = std::ranges::find(parts_, key, &Part::tally);
    if (part == parts_.end()) return parts_.push_back({key, grams});
    part->grams += grams;
  }

  void add(MassParts const& other, double factor) {
    for (auto const [tally, grams] : other.parts_) add(tally, factor * grams);
  }

  void clear() { parts_.clear(); }

  [[nodiscard]] std::vector<Part> const& parts() const { return parts_; }

  [[nodiscard]] double of(std::uint32_t tally) const {
    auto const part = std::ranges::find(parts_, tally, &Part::tally);
    return part == parts_.end() ? 0 : part->grams;
  }

  [[nodiscard]] double total() const {
    double sum = 0;
    for (Part const& part : parts_) sum += part.grams;
    return sum;
  }

 private:
  bool by_tally_;
  std::vector<Part> parts_;
};

}  // namespace shower
