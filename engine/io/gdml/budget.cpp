#include "io/gdml/budget.hpp"

#include "io/gdml/limits.hpp"

namespace shower::gdml {
namespace {

struct Total {
  std::size_t limit;
  std::string_view what;
  std::size_t unit = 1;
};

/// In the order of `Resource`.
constexpr Total totals[] = {
    {max_file_bytes, "MiB, with its modules, entities and loops written out", mebibyte},
    {max_xml_items, "XML elements and attributes, with its loops written out"},
    {max_files, "modules and inclusions of files"},
    {max_definitions, "definitions"},
    {max_solids, "solids"},
    {max_faces, "faces of polycones, polyhedra and extrusions"},
    {max_edge_pairs, "pairs of edges that lie side by side in an outline"},
    {max_volumes, "volumes"},
    {max_volumes, "volumes, each once for every solid and set of cuts that it is given"},
    {max_faulty_definitions, "faulty definitions"},
    {max_placements, "<physvol> and <parameters> elements"},
    {max_placements, "placements"},
    {max_operands, "primitives in the boolean solids of its volumes"}};

}  // namespace

bool Budget::spend(Resource resource, double amount) {
  auto const index = static_cast<std::size_t>(resource);
  spent_.at(index) += amount;
  return spent_[index] <= static_cast<double>(totals[index].limit);
}

std::string Budget::excess(Resource resource) {
  Total const& total = totals[static_cast<std::size_t>(resource)];
  return fmt::format("the geometry holds more than the limit of {} {}", total.limit / total.unit,
                     total.what);
}

void Budget::warn(std::string const& message) {
  if (!takes_warnings()) return;
  if (printed_.insert(message).second) fmt::print(stderr, "warning: {}\n", message);
  if (++warnings_ == max_warnings) fmt::print(stderr, "warning: further warnings are not shown\n");
}

bool Budget::takes_warnings() const { return warnings_ < max_warnings; }

void Budget::silence() { warnings_ = max_warnings; }

}  // namespace shower::gdml
