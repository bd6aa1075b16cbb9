#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace shower {

/// Where the address that a GDML writer appends to a name begins, or else the name's length.
/// A digit before `0x` makes a size likelier, as in `Box10x10` or `foil10x100000`.
inline std::size_t address_start(std::string_view name) {
  constexpr std::string_view decimal = "0123456789";
  for (std::size_t at = name.find("0x", 1); at != std::string_view::npos;
       at = name.find("0x", at + 1)) {
    std::string_view digits = name.substr(at + 2);
    digits = digits.substr(0, digits.find_first_not_of("0123456789abcdefABCDEF"));
    bool const follows_digit = decimal.find(name[at - 1]) != std::string_view::npos;
    bool const has_letter = digits.find_first_not_of(decimal) != std::string_view::npos;
    std::size_t const shortest = has_letter ? 6 : 7;
    if (digits.size() >= (follows_digit ? shortest : 2)) return at;
  }
  return name.size();
}

/// A name as results give it: without an address, whatever follows that, and spaces around it.
inline std::string without_address(std::string_view name) {
  name = name.substr(0, address_start(name));
  name.remove_prefix(std::min(name.find_first_not_of(' '), name.size()));
  return std::string(name.substr(0, name.find_last_not_of(' ') + 1));
}

/// A name without the `0x1`, `0x2`... by which ROOT tells apart those that share it. Alone, that
/// cannot be told from a size.
inline std::string_view without_counter(std::string_view name) {
  std::size_t const at = name.rfind("0x");
  bool const counts = at != std::string_view::npos && at > 0 && at + 2 < name.size() &&
                      name.find_first_not_of("0123456789abcdefABCDEF", at + 2) == name.npos;
  return counts ? name.substr(0, at) : name;
}

}  // namespace shower
