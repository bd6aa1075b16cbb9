#include "io/field_map_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/units.hpp"
#include "io/line_reader.hpp"
#include "io/text_file.hpp"

namespace shower {
namespace {

constexpr std::size_t max_map_nodes = 4'500'000;
constexpr std::size_t max_map_lines = 4 * max_map_nodes;
constexpr std::size_t max_map_bytes = 384 * mebibyte;
constexpr double max_map_coordinate = 1e12;
/// How far a node may lie from its place on an even grid, in cells: files round their coordinates.
constexpr double node_slack = 0.02;

/// Three coordinates, of which an r-z map uses two, and then three components.
using MapValues = std::array<double, 6>;
using ColumnNames = std::array<std::string_view, 6>;

constexpr ColumnNames cartesian_columns = {"x", "y", "z", "bx", "by", "bz"};
constexpr ColumnNames cylindrical_columns = {"r", "z", "", "br", "bphi", "bz"};

/// Field solvers also write the field's magnitude. Its column is passed over.
constexpr std::array<std::string_view, 4> magnitude_columns = {"b", "|b|", "bmod", "bmag"};
constexpr std::size_t no_place = ColumnNames{}.size();

struct MapRow {
  MapValues values;
  std::size_t line;
};

struct MapColumn {
  std::size_t place;  ///< In `MapValues`, or `no_place`.
  double unit;
};

class MapFile {
 public:
  explicit MapFile(std::filesystem::path const& path) : lines_(path, ",;\"[]()") {}

  FieldMap read() {
    read_header();
    // Brackets hold units in the header. In a row they are a spreadsheet's minus sign.
    lines_.separate_by(",;\"");
    while (next_line()) read_row();
    if (rows_.empty()) lines_.fail("the map has no rows");
    for (std::size_t axis = 0; axis < (names_[0] == "r" ? 2U : 3U); ++axis) {
      axes_.push_back(find_axis(axis));
    }
    return {axes_, arrange()};
  }

 private:
  /// Goes to the next line that is neither empty nor a comment.
  bool next_line() {
    while (lines_.next()) {
      if (lines_.line() > max_map_lines || lines_.bytes() > max_map_bytes) {
        lines_.fail(fmt::format("the map is past the limit of {} lines or {} MiB", max_map_lines,
                                max_map_bytes / mebibyte));
      }
      auto const& words = lines_.words();
      size_ = std::ranges::find_if(words, [](auto word) { return word[0] == '#'; }) - words.begin();
      if (size_ > 0) return true;
    }
    return false;
  }

  void read_header() {
    bool found = next_line();
    if (found && lower_case(lines_.words()[0]) == "format") {
      if (int const format = lines_.number<int>(1, "format"); format != 1) {
        lines_.fail(fmt::format("this version reads format 1, not {}", format));
      }
      found = next_line();
    }
    if (!found) lines_.fail("the map has no header");
    std::vector<std::string> words;
    for (std::size_t i = 0; i < size_; ++i) words.push_back(lower_case(lines_.words()[i]));
    names_ = std::ranges::count(words, "r") > 0 ? cylindrical_columns : cartesian_columns;
    for (std::string const& word : words) read_header_word(word);
    for (std::size_t place = 0; place < names_.size(); ++place) {
      auto const count = std::ranges::count(columns_, place, &MapColumn::place);
      bool const optional = names_[place].empty() || names_[place] == "bphi";
      if (count > 1 || (count == 0 && !optional)) {
        lines_.fail(fmt::format("the header must have one column '{}'", names_[place]));
      }
    }
  }

  /// A column's name, or the unit of the one before.
  void read_header_word(std::string const& word) {
    static std::map<std::string, double> const lengths = {{"mm", units::mm}, {"cm", 1}, {"m", 100}};
    static std::map<std::string, double> const fields = {
        {"t", 1}, {"tesla", 1}, {"mt", 1e-3}, {"kg", 0.1}, {"g", 1e-4}, {"gauss", 1e-4}};
    if (auto const name = std::ranges::find(names_, word); name != names_.end()) {
      return columns_.push_back({static_cast<std::size_t>(name - names_.begin()), 1});
    }
    if (std::ranges::count(magnitude_columns, word) > 0) return columns_.push_back({no_place, 1});
    if (!columns_.empty()) {
      auto const& known = columns_.back().place < 3 ? lengths : fields;
      if (auto const unit = known.find(word); unit != known.end()) {
        columns_.back().unit = unit->second;
        return;
      }
    }
    lines_.fail(fmt::format(
        "'{:.40}' does not belong in the header, which is 'r z Br Bz' or 'x y z Bx By Bz', each "
        "perhaps with a unit: mm, cm or m; T, mT, kG or G",
        word));
  }

  void read_row() {
    if (size_ != columns_.size()) {
      lines_.fail(fmt::format("the row has {} values, and the header {} columns{}", size_,
                              columns_.size(),
                              size_ > columns_.size() ? "; a decimal mark must be a point" : ""));
    }
    if (rows_.size() == max_map_nodes) {
      lines_.fail(fmt::format("the map has more than the limit of {} nodes", max_map_nodes));
    }
    MapRow& row = rows_.emplace_back(MapRow{{}, lines_.line()});
    for (std::size_t i = 0; i < size_; ++i) {
      auto const [place, unit] = columns_[i];
      if (place == no_place) continue;
      double const value = row.values[place] = lines_.number<double>(i, names_[place]) * unit;
      if (place >= 3 && std::abs(value) > max_field) {
        lines_.fail(fmt::format("{} is {:g} T, past the limit of {} T; give its unit in the header",
                                names_[place], value, max_field));
      }
      if (std::abs(value) > max_map_coordinate || (value < 0 && names_[place] == "r")) {
        lines_.fail(fmt::format("{} cannot be {:g} cm", names_[place], value));
      }
    }
  }

  [[nodiscard]] GridAxis find_axis(std::size_t axis) const {
    std::vector<double> places;
    for (MapRow const& row : rows_) {
      if (places.empty() || row.values[axis] != places.back()) places.push_back(row.values[axis]);
    }
    std::ranges::sort(places);
    // Programs print one coordinate with differing last digits.
    double const same = 1e-7 * (places.back() - places.front());
    places.erase(std::unique(places.begin(), places.end(),
                             [&](double a, double b) { return b - a <= same; }),
                 places.end());
    GridAxis const grid{places.front(), places.back(), static_cast<std::uint32_t>(places.size())};
    if (grid.nodes < 2 || grid.spacing() < units::um) {
      throw InputError("{}: the grid needs at least two values of {}, 1 um or more apart",
                       lines_.name(), names_[axis]);
    }
    for (std::size_t i = 0; i < places.size(); ++i) {
      double const even = grid.first + static_cast<double>(i) * grid.spacing();
      if (std::abs(places[i] - even) <= node_slack * grid.spacing()) continue;
      throw InputError(
          "{}: the {} values of {} from {:g} to {:g} cm are not evenly spaced: {:g} should be {:g}",
          lines_.name(), grid.nodes, names_[axis], grid.first, grid.last, places[i], even);
    }
    return grid;
  }

  [[nodiscard]] std::vector<Vec3d> arrange() const {
    double nodes = 1;
    for (GridAxis const& axis : axes_) nodes *= axis.nodes;
    if (nodes > max_map_nodes) {
      throw InputError("{}: its {} rows do not fill a grid of {:g} nodes", lines_.name(),
                       rows_.size(), nodes);
    }
    std::vector<Vec3d> values(static_cast<std::size_t>(nodes));
    std::vector<std::size_t> given_at(values.size());
    for (auto const& [row, line] : rows_) {
      std::size_t node = 0;
      for (std::size_t i = 0; i < axes_.size(); ++i) {
        node = node * axes_[i].nodes + std::llround((row[i] - axes_[i].first) / axes_[i].spacing());
      }
      if (given_at[node] != 0) {
        lines_.fail_at(line, fmt::format("line {} has given this node already", given_at[node]));
      }
      given_at[node] = line;
      values[node] = {row[3], row[4], row[5]};
    }
    if (auto const gap = std::ranges::find(given_at, 0); gap != given_at.end()) {
      throw InputError("{}: no row gives the node at {}cm", lines_.name(),
                       describe_node(gap - given_at.begin()));
    }
    return values;
  }

  [[nodiscard]] std::string describe_node(std::size_t node) const {
    std::string text;
    for (std::size_t i = axes_.size(); i-- > 0; node /= axes_[i].nodes) {
      auto const cells = static_cast<double>(node % axes_[i].nodes);
      text.insert(
          0, fmt::format("{} = {:g}{} ", names_[i], axes_[i].first + cells * axes_[i].spacing(),
                         text.empty() ? "" : ","));
    }
    return text;
  }

  LineReader lines_;
  std::size_t size_ = 0;  ///< The line's words before any comment.
  ColumnNames names_{};
  std::vector<MapColumn> columns_;
  std::vector<MapRow> rows_;
  std::vector<GridAxis> axes_;
};

}  // namespace

FieldMap read_field_map(std::filesystem::path const& path) { return MapFile(path).read(); }

}  // namespace shower
