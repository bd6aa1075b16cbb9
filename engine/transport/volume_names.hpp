#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "geometry/model.hpp"

namespace shower {

/// For each volume, whether one of `names` is its name, with or without an address. A `*`
/// stands for any text. Throws `InputError`, which starts with `key`, if a name fits no volume.
std::vector<bool> select_volumes(model::Detector const& detector,
                                 std::vector<std::string> const& names, std::string_view key);

}  // namespace shower
