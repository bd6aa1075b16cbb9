#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "geometry/model.hpp"
#include "io/gdml/structure.hpp"
#include "io/gdml/values/defines.hpp"

namespace shower::gdml {

/// The `Region` auxiliaries of `<userinfo>`, which give production cuts to trees of volumes.
class Regions {
 public:
  explicit Regions(Defines& defines) : defines_(defines) {}

  void read(Element element);

  /// The cuts of each volume at the top of a region, and of the world.
  [[nodiscard]] std::unordered_map<std::size_t, model::RangeCuts> root_cuts(
      Structure const& structure, std::size_t world) const;

 private:
  struct Root {
    Element source;
    std::string name;
  };

  struct Region {
    std::vector<Root> roots;
    std::optional<double> photon_cut;
    std::optional<double> electron_cut;
  };

  double read_cut(Element element);

  Defines& defines_;
  std::vector<Region> regions_;
};

}  // namespace shower::gdml
