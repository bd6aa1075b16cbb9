#pragma once

#include <map>
#include <string>
#include <vector>

#include "geometry/model.hpp"

namespace shower {

/// All of one material in the phantom's box, over all its copies.
struct PhantomMatter {
  std::vector<std::size_t> tallies;
  double grams = 0;
};

/// By name: the materials of the voxels and of the volumes placed among them. Warns of, and leaves
/// out, one whose volume is also placed elsewhere, since its tally then holds other deposits too.
std::map<std::string, PhantomMatter> phantom_matter(model::Detector const& detector);

}  // namespace shower
