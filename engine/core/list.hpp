#pragma once

#include <array>
#include <tuple>
#include <type_traits>

namespace shower {

/// A table whose rows are types.
template<class... Rows>
struct List {
  static constexpr int size = sizeof...(Rows);

  template<int Index>
  using At = std::tuple_element_t<Index, std::tuple<Rows...>>;

  template<class Row>
  static constexpr int index_of = [] {
    static_assert((std::is_same_v<Row, Rows> || ...), "the table has no such row");
    int index = 0;
    static_cast<void>(((std::is_same_v<Row, Rows> || (++index, false)) || ...));
    return index;
  }();

  /// Calls `visit` with an object of each type in turn.
  template<class Visit>
  static constexpr void for_each(Visit const& visit) {
    (visit(Rows{}), ...);
  }

  /// An array of what `of` gives for an object of each type.
  template<class Of>
  static constexpr auto map(Of const& of) {
    return std::array{of(Rows{})...};
  }
};

}  // namespace shower
