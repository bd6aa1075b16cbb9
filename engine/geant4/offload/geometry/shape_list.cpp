#include "geant4/offload/geometry/shape_list.hpp"

#include "core/error.hpp"
#include "geant4/offload/convert.hpp"
#include "io/gdml/limits.hpp"

namespace shower::g4 {
namespace {

/// All the numbers of a shape, in a row.
struct Numbers {
  std::vector<double> row;

  void all(auto const&... parts) { (add(parts), ...); }

  void add(double number) { row.push_back(number); }
  void add(Vec3d const& v) { all(v.x, v.y, v.z); }
  template<class T>
  void add(std::optional<T> const& part) {
    add(part ? 1.0 : 0.0);
    if (part) add(*part);
  }
  void add(std::ranges::sized_range auto const& list) {
    add(static_cast<double>(list.size()));
    for (auto const& item : list) add(item);
  }

  void add(model::Wedge const& w) { all(w.start, w.width); }
  void add(model::Corner const& c) { all(c.r, c.z); }
  void add(model::Point2 const& p) { all(p.x, p.y); }
  void add(model::Extrusion::Section const& s) { all(s.z, s.offset, s.scale); }
  void add(model::Quadric const& q) { all(q.squares, q.linear, q.constant, q.xz, q.yz); }
  void add(model::Operand const& o) {
    auto const& [rotation, translation] = o.transform;
    all(static_cast<double>(o.solid), rotation.x, rotation.y, rotation.z, translation, o.scale);
  }

  void add(model::Box const& s) { add(s.half); }
  void add(model::Hexahedron const& s) { add(s.corners); }
  void add(model::Cone const& s) {
    all(s.half_z, s.inner_low, s.outer_low, s.inner_high, s.outer_high, s.wedge);
  }
  void add(model::Polycone const& s) { all(s.outline, s.wedge); }
  void add(model::Polyhedra const& s) { all(s.outline, static_cast<double>(s.sides), s.span); }
  void add(model::Extrusion const& s) { all(s.outline, s.sections); }
  void add(model::Sphere const& s) { all(s.inner, s.outer, s.theta_start, s.theta_end, s.wedge); }
  void add(model::Torus const& s) { all(s.inner, s.outer, s.swept, s.wedge); }
  void add(model::QuadricSolid const& s) { all(s.surfaces, s.low, s.high, s.wedge); }
  void add(model::Mesh const& s) { add(s.triangles); }
  void add(model::Boolean const& s) { all(static_cast<double>(s.operation), s.first, s.second); }
  void add(model::Compound const& s) { add(s.parts); }

  void add(model::Solid const& solid) {
    add(static_cast<double>(solid.shape.index()));
    std::visit([&](auto const& kind) { add(kind); }, solid.shape);
  }
  void add(model::Placement const& p) { all(model::Operand{p.volume, p.transform}, 1.0 * p.copy); }
  void add(model::Volume const& v) {
    all(static_cast<double>(v.solid), static_cast<double>(v.material), v.cuts.photon,
        v.cuts.electron, v.daughters, v.sensitive ? 1.0 : 0.0);
  }
  void add(Constituent const& c) { all(1.0 * c.z, c.atom_density); }
  void add(Material const& m) {
    auto const [c, x0, x1, a, power, delta0] = m.density_effect;
    all(m.elements, m.mean_excitation_energy, m.base_density_ratio, c, x0, x1, a, power, delta0);
  }
};

}  // namespace

std::size_t ShapeList::add(std::string const& name, model::Shape shape) {
  model::Solid solid{plain_name(name), std::move(shape)};
  Numbers numbers;
  numbers.add(solid);
  if (!std::ranges::all_of(numbers.row, [](double number) { return std::isfinite(number); })) {
    throw InputError("a dimension of the solid '{}' is not a finite number", plain_name(name));
  }
  if (auto const known = by_numbers_.find(numbers.row); known != by_numbers_.end())
    return known->second;
  if (solids_.size() == gdml::max_solids) {
    throw InputError("the solid '{}' takes it past the limit of {} different solids",
                     plain_name(name), gdml::max_solids);
  }
  solids_.push_back(std::move(solid));
  return by_numbers_[std::move(numbers.row)] = solids_.size() - 1;
}

std::size_t fingerprint_of(model::Detector const& detector) {
  Numbers numbers;
  numbers.all(detector.materials, detector.solids, detector.volumes);
  return std::hash<std::string_view>()(
      {reinterpret_cast<char const*>(numbers.row.data()), numbers.row.size() * sizeof(double)});
}

}  // namespace shower::g4
