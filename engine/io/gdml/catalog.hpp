#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "core/error.hpp"
#include "io/gdml/xml.hpp"

namespace shower::gdml {

/// The definitions of one kind, in the order of the file. A faulty or unsupported one is an error
/// only when it is used, since files carry libraries of materials and solids that nothing places.
template<class T>
class Catalog {
 public:
  /// Adds what `read()` gives, or the error that it throws. As in Geant4, a name that is defined
  /// twice refers to the first definition.
  template<class Read>
  std::size_t add(std::string_view name, Read&& read) {
    try {
      entries_.emplace_back(read());
    } catch (InputError const& error) {
      entries_.emplace_back(error);
    }
    indices_.try_emplace(name, entries_.size() - 1);
    return entries_.size() - 1;
  }

  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const {
    auto const found = indices_.find(name);
    return found == indices_.end() ? std::nullopt : std::optional(found->second);
  }

  /// The index of what the `ref` attribute names.
  [[nodiscard]] std::size_t resolve(Element reference, std::string_view kind) const {
    std::string_view const name = reference.required("ref");
    auto const index = find(name);
    if (!index) reference.fail("no {} '{}' is defined before this line", kind, name);
    return *index;
  }

  /// Throws the definition's error, if it has one.
  T const& operator[](std::size_t index) const {
    if (auto const* error = std::get_if<InputError>(&entries_[index])) throw *error;
    return std::get<T>(entries_[index]);
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }

 private:
  std::vector<std::variant<T, InputError>> entries_;
  std::unordered_map<std::string_view, std::size_t> indices_;
};

/// A name up to its first `0x`, where Geant4 cuts off the address that its writer appends.
inline std::string without_address(std::string_view name) {
  return std::string(name.substr(0, name.find("0x", 1)));
}

}  // namespace shower::gdml
