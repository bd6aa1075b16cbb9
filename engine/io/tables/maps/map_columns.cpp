#include "io/tables/maps/map_columns.hpp"

#include <algorithm>
#include <utility>

namespace shower::tables {
namespace {

constexpr std::string_view map_names = "x y z r bx by bz br bphi b bmod bmag";

/// A column's name as a word of `map_names`, or any other, and the words after it.
struct ParsedName {
  std::string name;
  std::vector<std::string> rest;
};

ParsedName parse_name(std::string_view text) {
  std::vector<std::string> words;
  std::vector<Word> const typed = words_of(text);
  for (Word const& word : typed) {
    // "x [in]", unlike "x in mm". COMSOL writes "mf.Bx".
    if (word.text == "in" && &word == &typed.back()) {
      words.emplace_back("inch");
    } else if (!is_among(word.text, "in pos position coord coordinate field component mf")) {
      words.push_back(word.text);
    }
  }
  if (words.empty()) return {};
  if (words[0] == "b" && words.size() > 1 && is_among(words[1], "x y z r rho phi theta mod mag")) {
    words[1].insert(0, "b");
    words.erase(words.begin());
  }
  ParsedName parsed{words[0], {words.begin() + 1, words.end()}};
  std::string& name = parsed.name;
  if (is_among(name, "rho radius")) name = "r";
  if (name == "brho") name = "br";
  auto const has_letter = [&](std::string_view greek) { return text.find(greek) != text.npos; };
  if (name == "btheta" || (name == "b" && (has_letter("φ") || has_letter("ϕ") || has_letter("θ"))))
    name = "bphi";
  // "BxmT", which looks like two words.
  if (name.size() == 3 && parsed.rest == std::vector<std::string>{"t"} &&
      is_among(name.substr(2), "m u k")) {
    name += std::exchange(parsed.rest, {}).front();
  }
  // "xmm", "BxT".
  for (std::size_t length = 1; length < name.size() && !is_among(name, map_names); ++length) {
    if (!is_among(name.substr(0, length), "x y z r bx by bz br bphi")) continue;
    if ((name[0] == 'b' ? fields : lengths).find(name.substr(length)) == nullptr) continue;
    parsed.rest.insert(parsed.rest.begin(), name.substr(length));
    name.resize(length);
  }
  return parsed;
}

/// The one unit that these words are, or null.
Unit const* unit_in(std::vector<std::string> const& words, Dimension const& dimension) {
  // Geant4's own unit, as HPS writes it.
  if (words == std::vector<std::string>{"1000", "t"}) return dimension.find("kT");
  if (words == std::vector<std::string>{"weber", "m", "2"}) return dimension.find("T");
  return words.size() == 1 ? dimension.find(words[0]) : nullptr;
}

}  // namespace

std::optional<NodeCounts> NodeCounts::of(RowReader const& rows) {
  NodeCounts const found{{rows.digits(0), rows.digits(1), rows.digits(2)}, rows.line()};
  return std::ranges::min(found.counts) > 0 ? std::optional(found) : std::nullopt;
}

/// The counts are in no fixed order, and some programs fill in 1s or the total.
void NodeCounts::check(MapTable const& table, RowReader const& rows) const {
  auto const found = static_cast<double>(table.rows.size());
  double promised = 1;
  for (std::int64_t const count : counts) promised *= static_cast<double>(count);
  if (promised == found || promised == 1 || static_cast<double>(counts[0]) == found) return;
  rows.fail_at(line, fmt::format("these counts make {:.0f} nodes, and the file has {} rows",
                                 promised, table.rows.size()));
}

bool MapColumns::are_meant(std::span<std::string const> names) {
  return std::ranges::count_if(names, [](std::string const& name) {
           return is_among(parse_name(name).name, map_names);
         }) >= 3;
}

MapColumns::MapColumns(std::span<Name const> names, RowReader const& rows) {
  auto const has = [&](std::string_view wanted) {
    return std::ranges::any_of(names,
                               [&](auto& name) { return parse_name(name.text).name == wanted; });
  };
  names_ = has("r") && !has("bx") ? MapTable::cylindrical : MapTable::cartesian;
  for (Name const& name : names) {
    ParsedName const parsed = parse_name(name.text);
    Column column{name, std::nullopt, nullptr, nullptr, false};
    auto const place =
        static_cast<std::size_t>(std::ranges::find(names_, parsed.name) - names_.begin());
    if (place < MapTable::places && !parsed.name.empty() &&
        !has_any(words_of(name.text), "err error sigma std")) {
      column.place = place;
      column.dimension = place < MapTable::first_component ? &lengths : &fields;
    } else if (is_among(parsed.name, "b bmod bmag")) {
      column.dimension = &fields;
    } else if (names_ == MapTable::cylindrical && !has("bphi") &&
               is_among(parsed.name, "bt bth bp bph bf baz btan")) {
      rows.fail_at(name.line, fmt::format("'{:.40}' may be the azimuthal component; name it Bphi, "
                                          "or B if it is the magnitude",
                                          name.text));
    }
    if (column.dimension != nullptr) {
      column.unit = unit_in(parsed.rest, *column.dimension);
      column.has_strange_unit = column.place && column.unit == nullptr && !parsed.rest.empty();
    }
    columns_.push_back(std::move(column));
  }
  for (std::size_t place = 0; place < MapTable::places; ++place) {
    auto const count = std::ranges::count(columns_, std::optional(place), &Column::place);
    bool const optional = names_[place].empty() || names_[place] == "bphi";
    if (count > 1 || (count == 0 && !optional)) {
      rows.fail_at(names.empty() ? rows.line() : names.back().line,
                   fmt::format("the header must have one column '{}'", names_[place]));
    }
  }
}

MapTable MapColumns::read_rows(RowReader& rows) const {
  MapTable table{rows.name(), names_};
  for (bool more = !rows.cells().empty(); more; more = rows.next()) {
    if (!rows.fit_cells(columns_.size())) {
      rows.fail(fmt::format("the row has {} values, and the header {} columns", rows.cells().size(),
                            columns_.size()));
    }
    if (table.rows.size() == max_map_nodes) {
      rows.fail(fmt::format("the map has more than the limit of {} nodes", max_map_nodes));
    }
    MapTable::Row& row = table.rows.emplace_back(MapTable::Row{{}, rows.line()});
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (auto const place = columns_[i].place) row.values[*place] = rows.number(i, names_[*place]);
    }
  }
  return table;
}

void MapColumns::set_units(MapTable& table, Dimension const& dimension, std::string const& key,
                           RowReader const& rows, bool has_usual) const {
  UnitHints const hints(dimension, rows, columns_.front().name.line);
  Unit const* const given = dimension.find(key);
  for (Column const& column : columns_) {
    if (column.dimension != &dimension || !column.place) continue;
    auto const refuse = [&](std::string_view fault) {
      rows.fail_at(column.name.line, fmt::format("the unit of '{:.40}' is {}; {}", column.name.text,
                                                 fault, dimension.advice()));
    };
    Unit const*& unit = table.units[*column.place];
    if (column.has_strange_unit && given == nullptr) refuse("not known");
    unit = hints.stated(key, {column.unit, column.name.line});
    if (column.unit != nullptr || given != nullptr) continue;
    if (unit == nullptr && !has_usual) refuse("not given");
    if (unit == nullptr) unit = &hints.usual();
    // "x y z [mm]" may mean all three.
    for (Column const& other : columns_) {
      if (other.dimension == &dimension && other.unit != nullptr && other.unit != unit) {
        refuse(fmt::format("not given, unlike that of '{:.40}'", other.name.text));
      }
    }
  }
}

}  // namespace shower::tables
