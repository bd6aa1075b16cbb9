#pragma once

#include <string>
#include <string_view>

#include "core/names.hpp"
#include "io/gdml/name_map.hpp"
#include "io/gdml/text/xml.hpp"

namespace shower::gdml {

/// What Geant4 keeps of a name: the part before its first `0x`, be that an address or not.
inline std::string_view geant4_stem(std::string_view name) {
  return trim(name.substr(0, name.find("0x", 1)));
}

/// The names of isotopes, elements or materials. As in Geant4, those that differ only in an address
/// mean the first of them. A name that nothing has is then cut as Geant4 cuts it.
template<class T>
class LooseNames {
 public:
  static std::string_view key(std::string_view name) { return name.substr(0, address_start(name)); }

  /// False if the name is taken.
  bool add(std::string_view name, T const& value) {
    by_stem_.try_emplace(std::string(geant4_stem(name)), value);
    return by_key_.try_emplace(std::string(key(name)), value).second;
  }

  /// Null if there is none.
  [[nodiscard]] T const* find(std::string_view name) const {
    for (std::string_view const form : {key(name), trim(key(name))}) {
      if (auto const found = by_key_.find(form); found != by_key_.end()) return &found->second;
    }
    auto const found = by_stem_.find(geant4_stem(name));
    return found == by_stem_.end() ? nullptr : &found->second;
  }

  [[nodiscard]] NameMap<T> const& all() const { return by_key_; }

 private:
  NameMap<T> by_key_;
  NameMap<T> by_stem_;
};

}  // namespace shower::gdml
