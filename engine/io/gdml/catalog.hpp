#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "core/error.hpp"
#include "core/names.hpp"
#include "io/gdml/name_map.hpp"
#include "io/gdml/text/xml.hpp"
#include "io/gdml/values/defines.hpp"

namespace shower::gdml {

/// The definitions of one kind, each after those that it uses. A faulty or unsupported one is an
/// error only when it is used, since files carry libraries of materials and solids that nothing
/// places.
template<class T>
class Catalog {
 public:
  explicit Catalog(Defines const& defines) : defines_(defines) {}

  /// Adds what `read()` gives, or the error that it throws, with no name.
  template<class Read>
  std::size_t add_unnamed(Element source, Read&& read) {
    source.spend(Resource::definitions, 1);
    try {
      entries_.emplace_back(read());
    } catch (LimitError const&) {
      throw;
    } catch (InputError const& error) {
      if (!source.document().budget.spend(Resource::faults, 1)) {
        throw LimitError("{}; {}", error.what(), Budget::excess(Resource::faults));
      }
      entries_.emplace_back(error);
    }
    return entries_.size() - 1;
  }

  /// The same under its name. As in Geant4, a name that is defined twice refers to the definition
  /// that began first.
  template<class Read>
  std::size_t add(Element source, Read&& read) {
    std::string name = defines_.name(source, "name");
    bool const is_first = !indices_.contains(name);
    std::size_t const index = add_unnamed(source, read);
    if (trim(name) != name) padded_.try_emplace(std::string(trim(name)), index);
    if (is_first) indices_.insert_or_assign(std::move(name), index);
    return index;
  }

  /// Spaces around a name count only where they tell two apart.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const {
    if (auto const index = find_in(indices_, name)) return index;
    if (auto const index = find_in(indices_, trim(name))) return index;
    return find_in(padded_, trim(name));
  }

  /// The index of what an attribute names.
  [[nodiscard]] std::size_t resolve(Element reference, std::string_view kind,
                                    std::string_view attribute = "ref") const {
    std::string const name = defines_.name(reference, attribute);
    auto const index = find(name);
    if (!index) reference.fail("no {} '{}' is defined before this line", kind, name);
    return *index;
  }

  /// Throws the definition's error, if it has one. The reference outlasts later additions.
  T const& operator[](std::size_t index) const {
    if (auto const* error = std::get_if<InputError>(&entries_[index])) throw *error;
    return std::get<T>(entries_[index]);
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }

 private:
  Defines const& defines_;
  std::deque<std::variant<T, InputError>> entries_;
  NameMap<std::size_t> indices_;
  NameMap<std::size_t> padded_;  ///< Those with spaces around their names, without them.
};

}  // namespace shower::gdml
