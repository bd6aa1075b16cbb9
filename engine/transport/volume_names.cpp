#include "transport/volume_names.hpp"

#include <fnmatch.h>

#include "core/error.hpp"
#include "core/names.hpp"

namespace shower {
namespace {

/// A pattern in which only `*` is special: real names hold brackets and question marks.
std::string pattern_of(std::string_view name) {
  std::string pattern;
  for (char const c : name) {
    if (c != '*') pattern += '\\';
    pattern += c;
  }
  return pattern;
}

}  // namespace

std::vector<bool> select_volumes(model::Detector const& detector,
                                 std::vector<std::string> const& names, std::string_view key) {
  std::vector<bool> selected(detector.volumes.size());
  for (std::string const& name : names) {
    auto const select = [&](std::string_view plain) {
      std::string const pattern = pattern_of(plain);
      bool any = false;
      for (std::size_t i = 0; i < selected.size(); ++i) {
        if (fnmatch(pattern.c_str(), detector.volumes[i].name.c_str(), 0) != 0) continue;
        any = selected[i] = true;
      }
      return any;
    };
    bool const found = select(without_address(name)) || select(without_counter(name));
    if (!found) throw InputError("{}: the geometry has no logical volume named '{}'", key, name);
  }
  return selected;
}

}  // namespace shower
