#pragma once

#include <map>
#include <vector>

#include "geometry/model.hpp"

namespace shower::g4 {

/// The detector's solids. Equal shapes are one, so that the copies of a parameterisation or a
/// replica that are alike share a volume.
class ShapeList {
 public:
  std::size_t add(std::string const& name, model::Shape shape);

  model::Shape const& operator[](std::size_t index) const { return solids_[index].shape; }
  std::vector<model::Solid> take() { return std::move(solids_); }

 private:
  std::vector<model::Solid> solids_;
  std::map<std::vector<double>, std::size_t> by_numbers_;
};

/// Of all that transport reads, and so not of names.
std::size_t fingerprint_of(model::Detector const& detector);

}  // namespace shower::g4
