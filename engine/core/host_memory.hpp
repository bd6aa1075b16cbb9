#pragma once

#include <vector>

namespace shower {

/// The `place` argument of a `view` that is read where the arrays already are.
struct InHostMemory {
  template<class T>
  T const* operator()(std::vector<T> const& array) const {
    return array.data();
  }
};

}  // namespace shower
