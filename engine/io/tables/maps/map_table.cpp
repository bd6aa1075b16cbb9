#include "io/tables/maps/map_table.hpp"

#include <algorithm>
#include <cmath>

#include "core/units.hpp"
#include "io/tables/maps/field_map_file.hpp"

namespace shower::tables {
namespace {

constexpr double max_map_coordinate = 1e12;
/// How far a node may lie from its place on an even grid, in cells: files round their coordinates.
constexpr double node_slack = 0.02;

class MapGrid {
 public:
  explicit MapGrid(MapTable table) : table_(std::move(table)) {}

  FieldMap make() {
    if (table_.rows.empty()) fail_at(0, "the map has no rows");
    for (MapTable::Row& row : table_.rows) convert(row);
    for (std::size_t axis = 0; axis < (table_.names[0] == "r" ? 2U : 3U); ++axis) {
      axes_.push_back(find_axis(axis));
    }
    return {axes_, arrange()};
  }

 private:
  [[noreturn]] void fail_at(std::size_t line, std::string_view cause) const {
    if (line == 0) throw InputError("{}: {}", table_.file, cause);
    throw InputError("{}:{}: {}", table_.file, line, cause);
  }

  void convert(MapTable::Row& row) const {
    for (std::size_t place = 0; place < MapTable::places; ++place) {
      if (table_.units[place] == nullptr) continue;
      std::string_view const name = table_.names[place];
      double const value = row.values[place] = table_.units[place]->convert(row.values[place]);
      if (place >= MapTable::first_component && std::abs(value) > max_field) {
        fail_at(row.line, fmt::format("{} is {:g} T, past the limit of {} T; is its unit {}?", name,
                                      value, max_field, table_.units[place]->name));
      }
      if (std::abs(value) > max_map_coordinate || (value < 0 && name == "r")) {
        fail_at(row.line, fmt::format("{} cannot be {:g} cm", name, value));
      }
    }
  }

  [[nodiscard]] GridAxis find_axis(std::size_t axis) const {
    std::vector<double> places;
    for (MapTable::Row const& row : table_.rows) {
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
                       table_.file, table_.names[axis]);
    }
    for (std::size_t i = 0; i < places.size(); ++i) {
      double const even = grid.first + static_cast<double>(i) * grid.spacing();
      if (std::abs(places[i] - even) <= node_slack * grid.spacing()) continue;
      throw InputError(
          "{}: the {} values of {} from {:g} to {:g} cm are not evenly spaced: {:g} should be {:g}",
          table_.file, grid.nodes, table_.names[axis], grid.first, grid.last, places[i], even);
    }
    return grid;
  }

  [[nodiscard]] std::vector<Vec3d> arrange() const {
    double nodes = 1;
    for (GridAxis const& axis : axes_) nodes *= axis.nodes;
    if (nodes > max_map_nodes) {
      throw InputError("{}: its {} rows do not fill a grid of {:g} nodes", table_.file,
                       table_.rows.size(), nodes);
    }
    std::vector<Vec3d> values(static_cast<std::size_t>(nodes));
    std::vector<std::size_t> given_at(values.size());
    for (auto const& [row, line] : table_.rows) {
      std::size_t node = 0;
      for (std::size_t i = 0; i < axes_.size(); ++i) {
        node = node * axes_[i].nodes + std::llround((row[i] - axes_[i].first) / axes_[i].spacing());
      }
      if (given_at[node] != 0) {
        fail_at(line, fmt::format("line {} has given this node already", given_at[node]));
      }
      given_at[node] = std::max<std::size_t>(line, 1);
      values[node] = {row[3], row[4], row[5]};
    }
    if (auto const gap = std::ranges::find(given_at, 0); gap != given_at.end()) {
      throw InputError("{}: no row gives the node at {}cm", table_.file,
                       describe_node(gap - given_at.begin()));
    }
    return values;
  }

  [[nodiscard]] std::string describe_node(std::size_t node) const {
    std::string text;
    for (std::size_t i = axes_.size(); i-- > 0; node /= axes_[i].nodes) {
      auto const cells = static_cast<double>(node % axes_[i].nodes);
      text.insert(
          0, fmt::format("{} = {:g}{} ", table_.names[i],
                         axes_[i].first + cells * axes_[i].spacing(), text.empty() ? "" : ","));
    }
    return text;
  }

  MapTable table_;
  std::vector<GridAxis> axes_;
};

}  // namespace

FieldMap make_field_map(MapTable table) { return MapGrid(std::move(table)).make(); }

}  // namespace shower::tables
